// The screen reads the locale once, as it loads.
process.env.LC_ALL = 'C.UTF-8';
