"""Images, masks, clips, sprite sheets and screen effects."""
