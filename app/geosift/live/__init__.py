"""What goes on while an event is followed: its sources come in, and its alerts go out."""
