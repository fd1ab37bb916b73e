"""Plain sentences as assertions. A sentence counts only when every word of it is understood."""
