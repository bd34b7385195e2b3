/* A network of FIFO links that suits partial-order reduction: a process for each node, a channel for each
 * link, and nothing else shared. A send on a link that holds CAPACITY messages is reported as an error. */

#define node (_pid % N)
#define me nodes[node]
#define uid (N - node)

#include "election.pml"

chan links[N * DEGREE] = [CAPACITY] of { byte };

inline send(to, sent) {
    if
    :: to == 0 -> out0 ! sent
#if DEGREE > 1
    :: to == 1 -> out1 ! sent
#endif
#if DEGREE > 2
    :: to == 2 -> out2 ! sent
#endif
    fi
}

#include ALGORITHM

/* Each node touches only its own, and `init` reads them only when nothing else can happen. */
local Node nodes[N];
/* These are zero between steps. */
local byte port, message;

/* The receive stands outside the d_step, where the reduction can see it. */
inline deliver(link, arrival) {
    atomic { link ? message; d_step { port = arrival; receive(); port = 0; message = 0 } }
}

/* A port's two channels, and the promise that no other node reads the one or writes the other. */
#define claim(port, inward, outward) \
    chan inward = links[node * DEGREE + port]; \
    chan outward = links[neighbour(node, port) * DEGREE + back(port)]; \
    xr inward; xs outward

proctype process() {
    claim(0, in0, out0);
#if DEGREE > 1
    claim(1, in1, out1);
#endif
#if DEGREE > 2
    claim(2, in2, out2);
#endif

    d_step { start() };
end:
    do
    :: deliver(in0, 0)
#if DEGREE > 1
    :: deliver(in1, 1)
#endif
#if DEGREE > 2
    :: deliver(in2, 2)
#endif
    od
}

init {
    byte i;
    atomic { for (i : 0 .. N - 1) { run process() } };
    timeout;
    d_step { for (i : 0 .. N - 1) { assert(nodes[i].decided) }; skip }
}
