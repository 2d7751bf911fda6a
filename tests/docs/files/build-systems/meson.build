project('tool', 'c')
executable('tool', 'main.c')
