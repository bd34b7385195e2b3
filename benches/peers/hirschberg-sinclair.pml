/* Hirschberg and Sinclair. A message is a uid plus HOP for each hop that a probe has left, a uid plus
 * REPLY, or ELECTED. It fits a byte up to N = 14. */

#define HOP (N + 1)
#define REPLY (16 * HOP)
#define carried (message % HOP)

typedef Node { byte decided; byte phases; byte returned }

#include "ring.pml"

inline start() {
    send(0, uid + ((1 << me.phases) - 1) * HOP);
    send(1, uid + ((1 << me.phases) - 1) * HOP);
    me.phases++;
    me.returned = 0
}

inline receive() {
    if
    :: message == ELECTED -> learn()
    :: message < ELECTED && carried == uid ->
        me.returned++;
        if
        :: me.returned == 2 && message < REPLY -> win()
        :: me.returned == 2 && message >= REPLY -> start()
        :: else
        fi
    :: message < REPLY && carried > uid ->
        if
        :: message >= HOP -> send(1 - port, message - HOP)
        :: else -> send(port, REPLY + message)
        fi
    :: message >= REPLY && message < ELECTED && carried != uid -> send(1 - port, message)
    :: else
    fi
}
