"""What the synthetic city's places are called, and what its people say."""

TOWN = "Port Merrow"
STATE = "Florida"

# fmt: off
LANDMARKS = [
    ("Gull Point", "Pier"), ("Tarpon", "Stadium"), ("Merrow", "Station"), ("Old Customs", "Museum"),
]
NAMES = [
    "Heron", "Banyan", "Coral", "Juniper", "Lantern", "Mangrove", "Marlin", "Osprey", "Pelican",
    "Saffron", "Tamarind", "Anchor", "Cypress", "Driftwood", "Egret", "Ibis", "Jacaranda", "Kapok",
    "Manatee", "Nautilus", "Orchid", "Papaya", "Quarry", "Sawgrass", "Tidewater", "Verbena",
]
SETTINGS = ["Bay", "Court", "Grove", "Hill", "Key", "Lane", "Row", "Square", "Street", "Wharf"]

TALK_AT = {
    "Pier": ["sunset from the ferry", "nothing biting today", "dolphins off the end", "salt air"],
    "Stadium": ["bottom of the ninth", "what a catch", "great seats tonight", "extra innings"],
    "Station": ["train delayed again", "made the last train", "platform is packed", "commuting"],
    "Museum": ["new exhibit is stunning", "rainy day with the old maps", "free entry today"],
    "Cafe": ["first coffee of the day", "best cortado in town", "laptop and a pastry", "brunch"],
    "Diner": ["pancakes for dinner", "late night fries", "key lime pie", "lunch with the team"],
    "Gym": ["leg day", "new personal best", "early spin class", "back at it after a month"],
    "Park": ["morning run done", "picnic weather", "the dog found a puddle", "pickup soccer"],
    "Market": ["mangoes are in", "fresh snapper for tonight", "too many tomatoes", "free samples"],
    "Bar": ["happy hour", "trivia night champions", "live band is great", "one more round"],
    "Library": ["studying for finals", "story time with the kids", "quietest desk in town"],
    "Beach": ["water is perfect", "forgot the sunscreen", "surf is up", "sandcastle contest"],
}
AT_HOME = [
    "finally home", "cannot sleep", "laundry day", "movie night on the couch", "good morning",
    "cooking something new", "neighbours are loud again", "bed is calling",
]
AT_WORK = [
    "another meeting", "is it Friday yet", "deadline day", "inbox zero at last",
    "who took my lunch", "printer is jammed again",
]
ANYWHERE = [
    "this song is stuck in my head", "so humid today", "traffic is unreal", "need a holiday",
    "happy birthday to my sister", "that finale was wild", "phone about to die", "rain again",
    "qué calor hace hoy", "miss you all", "big news soon", "long week",
]
ENDINGS = ["", "", "", "!", "...", " lol", " again", " honestly", " 😊", " 🌴", " #blessed"]
JOBS = ["Nurse", "Barista", "Driver", "Store Manager", "Line Cook", "Cashier", "Electrician"]

BEFORE = [
    "Boarding up the windows before Odessa gets here", "No water left at the store on {}",
    "Gas lines around the block, everyone is evacuating", "Hurricane warning for the whole county",
    "The shelter at {} school opens at noon", "Hope we don't lose power in this storm",
]
DURING = [
    "The wind is howling, Odessa is here", "Riding out the hurricane in the hallway",
    "Rain going sideways on {}", "Stay safe everyone, this storm is no joke",
    "In the eye of Odessa now",
]
AFTER = [
    "We made it through the hurricane, all safe", "Curfew until six after the storm",
    "Thank you to the crews cleaning up after Odessa", "Free ice and water at the {} shelter",
]
CALLS = [
    "Please send help, neighbour trapped by flood water at {}",
    "My mother is 84 and on oxygen, water is coming into her house at {}",
    "We are on the roof with two kids at {}, need a boat",
    "Necesitamos rescate en {}, el agua sigue subiendo",
    "Family of five at {} has had no food or water since yesterday",
    "Can someone check on my uncle at {}? He hasn't answered all night",
    "stuck in my car at {} water up to the seats",
]
REPORTS = [
    "{} is flooded, water up to the car doors", "Two feet of water in our street near {}",
    "Big tree down across {}, road is blocked", "The storm ripped off the roof next door on {}",
    "Power is out all along {}", "No power since the storm on {}, transformer blew",
    CALLS[0], "Power lines down and debris on {}",
]
STORM_TAGS = ["", "", "", " #Odessa", " #HurricaneOdessa", " #PortMerrow"]
# fmt: on
