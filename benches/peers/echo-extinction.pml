/* Echo with extinction. A message is a uid, or ELECTED. */

#define NO_PORT DEGREE

typedef Node { byte decided; byte wave; byte parent; byte awaited }

inline send_unless(other, except, sent) {
    if
    :: other != except -> send(other, sent)
    :: else
    fi
}

inline flood(except, sent) {
    send_unless(0, except, sent);
    send_unless(1, except, sent);
#if DEGREE > 2
    send_unless(2, except, sent);
#endif
}

/* Every node has two ports or more, so a wave is never complete when it is joined. */
inline join(joined, from) {
    me.wave = joined;
    me.parent = from;
    me.awaited = DEGREE - (from != NO_PORT);
    flood(from, joined)
}

inline start() {
    join(uid, NO_PORT)
}

inline receive() {
    if
    :: message == ELECTED && !me.decided -> me.decided = true; flood(port, ELECTED)
    :: message < ELECTED && message > me.wave -> join(message, port)
    :: message == me.wave && me.awaited > 0 ->
        me.awaited--;
        if
        :: me.awaited > 0
        :: me.awaited == 0 && me.parent != NO_PORT -> send(me.parent, message)
        :: else -> lead(); flood(NO_PORT, ELECTED)
        fi
    :: else
    fi
}
