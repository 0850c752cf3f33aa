"""The programs of the toolkit folder that scripts call by name, apart from nvcc."""
