# The figures in console examples that depend on the clock or the machine. Each becomes N, both in
# what a page shows and in what was printed. Planned and simulated times repeat, and are compared.

# wpool-moore
s/(loaded|relaxations) in [0-9.]+ ms$/\1 in N ms/
s/^(All of these agree\. Workers in each pool:) [0-9]+/\1 N/

# wpool-broadcast replay
/^measured completion:/ s/-?[0-9]+\.[0-9]+/N/g

# wpool-flow's advice
/^(The jobs kept|Advice:) / s/[0-9][0-9.]*( m?s| cores?)?/N/g

# A record of wpool-flow's journal: its duration, and so its checksum
s/^[0-9a-f]{8}(\t[^\t]*\t)[0-9.]+\t/N\1N\t/
