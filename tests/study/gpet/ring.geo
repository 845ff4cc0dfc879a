panels
4
axis
0 1 0
step, degrees
90
materials and densities
8 7.1
0 0.0012
the first panel
its index
0
panel, cm
1.5 9.9 4.9
module, cm
1 4.9 4.9
gap between modules, cm
0 0.1 0.1
crystal, cm
1 0.9 0.9
gap between crystals, cm
0 0.1 0.1
growth
1 1 1
middle of the face, cm
10 0 0
x
1 0 0
y
0 0 1
z
0 1 0
