/* A network with the smallest states: one process, and one array of all the messages under way. It has no
 * use for partial-order reduction. More than CAPACITY messages are reported as an error. */

/* An entry is 256 * (1 + the link) + the message, and a link is DEGREE * its target + the port there. The
 * entries descend, so that equal states look alike; with FIFO only by link, oldest first. */
short bag[CAPACITY + 1];
hidden int node, port, message, entry, i;

#define me nodes[node]
#define uid (N - node)

#include "election.pml"

#if FIFO
#define key(entry) ((entry) >> 8)
#define is_next(slot) (slot == 0 || key(bag[slot]) != key(bag[slot - (slot > 0)]))
#else
#define key(entry) (entry)
#define is_next(slot) true
#endif

inline send(to, sent) {
    entry = 256 * (1 + neighbour(node, to) * DEGREE + back(to)) + sent;
    assert(count < CAPACITY);
    i = count;
    do
    :: i > 0 && key(bag[i - 1]) < key(entry) -> bag[i] = bag[i - 1]; i--
    :: else -> break
    od;
    bag[i] = entry;
    count++
}

#include ALGORITHM

Node nodes[N];
byte count;

inline deliver(slot) {
    d_step {
        slot < count && is_next(slot);
        node = (bag[slot] / 256 - 1) / DEGREE;
        port = (bag[slot] / 256 - 1) % DEGREE;
        message = bag[slot] % 256;
        for (i : slot .. count - 1) {
            bag[i] = bag[i + 1]
        };
        count--;
        receive()
    }
}

active proctype network() {
    d_step { for (node : 0 .. N - 1) { start() }; skip };
    do
    DELIVERIES /* `:: deliver(slot)` for each slot */
    :: d_step { count == 0; for (node : 0 .. N - 1) { assert(me.decided) }; skip }; break
    od
}
