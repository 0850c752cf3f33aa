/* Never compiled. Under ccache, dependency lists name this file because it mentions __TIME__: see both_sides.py. */
