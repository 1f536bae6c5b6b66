"""Known answers are optional. A student who makes a listed mistake is told its sentence."""

# %% wrong: You fitted water to height. The input comes first.
w_line = np.polyfit(height, water, 1)
