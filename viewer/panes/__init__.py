"""The 3D views: what each shows, how it is drawn and how it answers the mouse."""
