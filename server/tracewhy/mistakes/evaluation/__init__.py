"""Works out what simple code computes, from the syntax model alone. None of the project's code is run."""
