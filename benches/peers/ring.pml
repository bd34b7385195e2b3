/* The announcement lap that ring algorithms end with. */

inline win() {
    lead();
    send(0, ELECTED)
}

inline learn() {
    if
    :: uid != N -> me.decided = true; send(0, ELECTED)
    :: else
    fi
}
