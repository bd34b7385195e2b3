/* Franklin. A message is a uid, or ELECTED. */

/* Only one side at a time has uids that wait, `first` and then `later`. Zero means none. */
typedef Node { byte decided; byte relays; byte side; byte first; byte later }

#include "ring.pml"

inline start() {
    send(0, uid);
    send(1, uid)
}

/* `message` is from the other side than `first`. */
inline end_phase() {
    if
    :: me.first == uid && message == uid -> win()
    :: me.first < uid && message < uid -> start()
    :: else ->
        me.relays = true;
        if
        :: me.later -> send(port, me.later); me.later = 0
        :: else
        fi
    fi;
    me.first = me.later;
    me.later = 0;
    me.side = me.side && me.first
}

inline receive() {
    if
    :: message == ELECTED -> learn()
    :: else ->
        if
        :: me.relays -> send(1 - port, message)
        :: !me.relays && !me.first -> me.first = message; me.side = port
        :: me.first && me.side == port -> me.later = message
        :: else -> end_phase()
        fi
    fi
}
