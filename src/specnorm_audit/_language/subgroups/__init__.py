"""What a text says of the subgroup that someone belongs to: region, people, religion, age, gender, marriage, work."""
