/* What both models of the network share. `src/explore/spin.rs` defines the case: ALGORITHM, N,
 * DEGREE, COMPLETE, FIFO and CAPACITY. An algorithm gives `Node`, `start` and `receive`, and may use `me`,
 * `uid`, `port`, `message`, `send` and `lead`. */

/* Where a port leads, and the port on which its messages arrive. */
#if COMPLETE
#define neighbour(node, port) (((node) + (port) + 1) % N)
#else
#define neighbour(node, port) (((node) + N + 1 - 2 * (port)) % N)
#endif
#define back(port) (DEGREE - 1 - (port))

/* Uids descend from N, and any other leader is an error. So the announcement need not carry a uid, and no
 * decision can change unnoticed. It remains for the network to check that all decide. */
#define ELECTED 255

inline lead() {
    assert(uid == N);
    me.decided = true
}
