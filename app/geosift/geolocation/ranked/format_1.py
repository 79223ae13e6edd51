"""Format 1 stored its trees without the names of their features. They were these, in this order."""

FEATURES = (
    "weight lead order none spread within_0.1_km within_0.5_km within_1.5_km within_3_km "
    "within_10_km similar_tweets author_history word_spots busy_spots hits_in_top_1 hits_in_top_3 "
    "hits_in_top_9 hits_in_top_30 credibility_tally hit_share hit_authors own_hits history_share "
    "history_days share_of_days share_of_style of_last_1 of_last_8 spot_share same_style at_venue "
    "ad age same_hour same_or_opposite_hour same_weekday burst area_posts area_authors point_posts "
    "point_authors silence constant known_author unknown_author guessed_author history untimed "
    "narrowness pinned best_score best_match words unfamiliar_words unfamiliar_venue "
    "venue_concentration unfamiliar_pairs plain reply link cut_caption photo_at_venue check_in "
    "job_ad"
)
