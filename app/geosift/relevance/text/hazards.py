"""What counts as related to each kind of disaster, and what does not, in plain sentences."""

from enum import StrEnum


class Hazard(StrEnum):
    GENERAL = "general"
    HURRICANE = "hurricane"
    FLOOD = "flood"
    TORNADO = "tornado"
    WILDFIRE = "wildfire"
    EARTHQUAKE = "earthquake"
    EXPLOSION = "explosion"


ANY_DISASTER = (
    "The disaster has damaged and destroyed homes and buildings.",
    "The power is out and we have no electricity.",
    "People are evacuating to emergency shelters.",
    "Stay safe everyone, praying for all those affected by the disaster.",
    "Donate to the Red Cross relief effort to help the victims.",
    "Rescue crews are searching for survivors as the death toll rises.",
    "Stores have run out of water, food and gas before the emergency.",
    "Volunteers are cleaning up debris in the aftermath.",
    "We are trapped and need to be rescued, please send help.",
)

CRITERIA = {
    Hazard.GENERAL: (
        "A severe storm is hitting the area.",
        "The streets are flooded.",
        "A large fire is spreading.",
        "An earthquake or explosion shook the city.",
        "Officials have declared a state of emergency.",
    ),
    Hazard.HURRICANE: (
        "The hurricane is making landfall.",
        "Strong wind gusts and heavy rain from the storm.",
        "Wind 40 mph, gusts 60 mph, rain 2 in, pressure falling.",
        "The storm surge is flooding the streets.",
        "Trees and power lines are down and the roof is damaged.",
        "A tropical storm, tornado or flash flood warning is in effect.",
        "We boarded up and are riding out the storm.",
        "We survived the storm and are safe.",
        "Closed because of the storm, with a curfew in place.",
    ),
    Hazard.FLOOD: (
        "The river has burst its banks and is flooding the town.",
        "Flood water is rising in the streets and basements.",
        "Roads and bridges are under water and closed.",
        "A flood warning and an evacuation order are in effect.",
        "We are filling sandbags and pumping out water and mud.",
    ),
    Hazard.TORNADO: (
        "A tornado has touched down and torn through the town.",
        "Tornado warning, the sirens are going off, take cover.",
        "Houses and schools were flattened to rubble by the storm.",
        "Severe storms with large hail and damaging wind.",
        "Thoughts and prayers for the families who lost everything in the tornado.",
    ),
    Hazard.WILDFIRE: (
        "The wildfire is spreading and has burned thousands of acres.",
        "Firefighters are battling to contain the bushfire.",
        "Thick smoke and ash fill the air.",
        "Homes have burned down and residents were told to leave.",
    ),
    Hazard.EARTHQUAKE: (
        "A strong magnitude earthquake has struck.",
        "The ground is shaking and we felt an aftershock.",
        "Buildings collapsed and people are under the rubble.",
        "A tsunami warning was issued after the quake.",
    ),
    Hazard.EXPLOSION: (
        "There was a huge explosion and many people are injured.",
        "The blast shattered windows and started a fire.",
        "Police have closed the area after a bomb went off.",
        "Hospitals are treating the wounded and need blood donors.",
    ),
}

EVERYDAY = (
    "We're hiring! Apply for this job opening.",
    "Just posted a photo at the beach.",
    "Having dinner and drinks with friends.",
    "Watching the football game, what a win.",
    "Happy birthday, I love you so much.",
    "Listening to this new song.",
    "Accident and slow traffic on the highway.",
    "Great workout at the gym today.",
    "Beautiful sunny day, good morning.",
    "I'm so bored and tired lol.",
    "House for sale, new listing.",
    "Thank God, feeling blessed.",
)


def criteria_for(hazard: Hazard, terms: list[str]) -> tuple[str, ...]:
    """`general` becomes the hazard that a term names, if one does."""
    if hazard is Hazard.GENERAL:
        hazard = next((kind for kind in Hazard if kind in " ".join(terms).casefold()), hazard)
    return (*CRITERIA[hazard], *ANY_DISASTER)
