/* The numbers of proposals, with two honest seats and a liar. README.md ties each part to the code.
 *
 * The honest seats are 0 and 1. Drop s, for s of 0 or 1, leaves out that seat, so its members are the other
 * honest seat and the liar. Drop LIAR has both honest seats as its members. At one number, drop LIAR ranks
 * lowest, which is the worst case.
 *
 *   OUTAGES    how often an honest seat is away, while the other wants to drop it
 *   RELEASE_2  the policy of release 2
 *   NO_RESERVE, NO_INSIST    today's policy less one rule, to show that each is needed
 */

#define NUMBERS     50
#define INSIST_FROM 16
#define LIAR        2
#define NONE        255

bit refused[3 * NUMBERS];
bit withdrew_late[2];       /* each honest seat, from the drop of the liar */
byte stuck[OUTAGES];        /* for each outage, the proposal that has an honest vote and waits for the liar's */
byte outages, me, wanted, lowest, k, way_out = 1;

#define number(p)   ((p) / 3)   /* proposal 3n + 2 - s is attempt n at drop s, so proposals rise in rank */

#if defined(RELEASE_2) || defined(NO_RESERVE)
#define ceiling NUMBERS
#else
#define ceiling (lowest + (NUMBERS - lowest + 1) / 2)
#endif

#if defined(RELEASE_2) || defined(NO_INSIST)
#define insists false
#else
#define insists withdrew_late[me]
#endif

/* Every stuck vote counts, since the liar can show its own vote on it to either seat. */
inline numbered(leaver) {
    d_step {
        wanted = 2 - leaver;
        for (k : 0 .. OUTAGES - 1) {
            do :: stuck[k] != NONE && wanted < stuck[k] -> wanted = wanted + 3 :: else -> break od
        }
        lowest = number(wanted);
        do :: number(wanted) < ceiling && refused[wanted] -> wanted = wanted + 3 :: else -> break od;
        wanted = (number(wanted) < ceiling -> wanted : NONE);
        lowest = 0; k = 0
    }
}

inline withdraw() {
    refused[wanted] = 1;
    withdrew_late[me] = withdrew_late[me] || number(wanted) >= INSIST_FROM
}

active proctype table() {
    d_step { for (k : 0 .. OUTAGES - 1) { stuck[k] = NONE }; k = 0 }
    do
    :: atomic {
        /* The liar leaves for good, and both honest seats are present. */
        numbered(LIAR);
        way_out = wanted != NONE;
        assert(way_out);
        wanted = 0
    }
    :: atomic {
        /* The liar goes silent, a seat backs its drop, and the liar comes back before the other has. */
        if :: me = 0 :: me = 1 fi;
        numbered(LIAR);
        if :: wanted != NONE && !insists -> withdraw() :: else fi;
        wanted = 0; me = 0
    }
    :: atomic {
        /* The liar frees a voter. A seat that backs the liar's drop may then have to take a lower number. */
        numbered(LIAR);
        select (k : 0 .. OUTAGES - 1);
        if
        :: stuck[k] != NONE ->
            refused[stuck[k]] = 1; stuck[k] = NONE;
            if :: wanted != NONE -> if :: me = 0 :: me = 1 fi; withdraw() :: skip fi
        :: else
        fi;
        wanted = 0; me = 0; k = 0
    }
    :: atomic {
        /* A seat is away. The liar refuses its drop any number of times, and may then back it. */
        outages < OUTAGES;
        if :: me = 0 :: me = 1 fi;
        do
        :: numbered(me);
            if
            :: wanted != NONE -> refused[wanted] = 1
            :: wanted != NONE -> stuck[outages] = wanted; break
            :: break
            fi
        od;
        outages++; wanted = 0; me = 0
    }
    od
}
