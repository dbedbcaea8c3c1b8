"""Files, profiles and cards in; text cells out."""
