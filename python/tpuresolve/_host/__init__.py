"""What a host or a project has, how busy it is, and what is wrong with it."""
