/* Chang and Roberts. A message is a uid, or ELECTED. */

typedef Node { byte decided }

#include "ring.pml"

inline start() {
    send(0, uid)
}

inline receive() {
    if
    :: message == ELECTED -> learn()
    :: message < ELECTED && message > uid -> send(0, message)
    :: message == uid -> win()
    :: else
    fi
}
