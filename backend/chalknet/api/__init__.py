"""The HTTP and WebSocket interface: the app, and a thin router for each subject."""
