/* One round of dropping seats, around the last move of a game. README.md ties each part to the code.
 *
 * Sets of seats are bit masks. A record that has been signed may reach any seat at any later time, or never,
 * so every guard asks only whether it exists. A seat that has crashed is one that takes no more steps.
 *
 *   SEATS      3 to 5
 *   LIAR       1: seat 0 signs two last moves, votes and refuses at will, and names any head to anyone
 *   RELEASE_1  the policy of release 1
 *   NO_RANK, NO_HALF, NO_GATE, NO_HOLD    today's policy less one rule, to show that each is needed
 */

#define ALL         ((1 << SEATS) - 1)
#define count(s)    (((s) & 1) + ((s) >> 1 & 1) + ((s) >> 2 & 1) + ((s) >> 3 & 1) + ((s) >> 4 & 1))
#define majority(s, of) (2 * count((s) & (of)) > count(of))
#define within(s, of)   (((s) & ~(of)) == 0)
#define FORK 0      /* the heads: before the last move, and after each of its two faces */
#define A    1
#define B    2
#define LAST 2      /* proposals 0 and 1 are anyone's whim, in rising rank; the last drops whoever is absent */

byte members[3], voted[3], refused[3], named_a[3], named_b[3], made[3];
byte on_a, on_b;    /* the seats that have applied each move. A ends the game, and they acknowledge it */
bit b_ends;         /* B ends it too, with another winner */
byte me, p, lie;    /* who acts next, on which proposal, and the head that the liar's vote names to them */
byte present, willing, round, result_kept = 1, step_kept = 1, one_game = 1, progress = 1;

#define done        (made[0] | made[1] | made[2])
#define holders     (on_a | (b_ends -> on_b : 0))
#define my_head     ((on_a & me) -> A : ((on_b & me) -> B : FORK))
#define bound(q)    ((voted[q] & me) && !refused[q])
#define free        (!bound(0) && !bound(1) && !bound(2))
#define names(h, s) ((s) || ((members[p] & LIAR) && lie == h))
#define conflict    (names(A, named_a[p]) && names(B, named_b[p]))
#define resume      (conflict -> FORK : (names(A, named_a[p]) -> A : (names(B, named_b[p]) -> B : FORK)))
#define keeps_half(q, r) (2 * count(members[q] & members[r]) >= count(members[q]))
#define goes_on(q)  majority(made[q], members[q])

#if defined(RELEASE_1)
#define may_supersede(q) false
#elif defined(NO_RANK)
#define may_supersede(q) keeps_half(q, p)
#elif defined(NO_HALF)
#define may_supersede(q) (q < p)
#else
#define may_supersede(q) (q < p && keeps_half(q, p))
#endif

#if defined(RELEASE_1)
#define may_make_despite(q) (q == p)
#elif defined(NO_RANK)
#define may_make_despite(q) true
#else
#define may_make_despite(q) (q <= p)
#endif

#if defined(RELEASE_1) || defined(NO_GATE)
#define keeps_result true
#else
#define voted_at_fork (voted[p] & ~named_a[p] & ~named_b[p])
#define keeps_result (!(holders & me) || within(members[p], LIAR | voted_at_fork | ((on_a & me) -> on_a : on_b)))
#endif

#if defined(RELEASE_1) || defined(NO_HOLD)
#define undoes_result false
#else
#define undoes_result (conflict || ((holders & members[p] & me) && resume != my_head))
#endif

#define each_vote(allows) ((!bound(0) || allows(0)) && (!bound(1) || allows(1)) && (!bound(2) || allows(2)))
#define undecided   ((members[p] & me & ~voted[p]) && within(refused[p], LIAR))
#define may_apply   (!((done | on_a | on_b) & me) && free)
#define may_vote    (undecided && !(done & me) && each_vote(may_supersede) && keeps_result)
#define may_make    (voted[p] == members[p] && !(done & me) && each_vote(may_make_despite) && !undoes_result)

inline vote() {
    voted[p] = voted[p] | me;
    named_a[p] = named_a[p] | (on_a & me);
    named_b[p] = named_b[p] | (on_b & me);
    /* Honest votes alone never add up to a drop that would void a result. */
    result_kept = (members[p] & LIAR) || voted[p] != members[p] || !conflict;
    assert(result_kept)
}

/* After an honest refusal the proposal can never have all its votes, so the rest of its state is dropped. */
inline refuse() {
    refused[p] = ALL; voted[p] = 0; named_a[p] = 0; named_b[p] = 0
}

inline make() {
    made[p] = made[p] | me;
    /* No member gives up its own result, or helps to void one that another honest member voted for. */
    result_kept = !(members[p] & me) || (
        (!(holders & me) || resume == my_head) && (!(named_a[p] || (b_ends && named_b[p])) || resume != FORK));
    step_kept = LIAR || !(members[p] & on_a & me) || resume == A;
    one_game = LIAR || goes_on(0) + goes_on(1) + goes_on(2) <= 1;
    assert(result_kept);
    assert(step_kept);
    assert(one_game)
}

/* The present seats now hear all that was signed, and want only to go on. */
inline settle(first, last) {
    for (round : 1 .. 3) {
        for (p : first .. last) {
            me = 1;
            do
            :: me > ALL -> break
            :: else ->
                if
                :: !(present & me) -> skip
                :: else ->
                    if :: p < LAST && undecided -> refuse() :: else fi;
                    if :: p == LAST && may_vote -> vote() :: else fi;
                    if :: may_make && (!refused[p] || (made[p] & members[p] & present)) -> make() :: else fi;
                    if :: may_apply && (on_a & present) -> on_a = on_a | me :: else fi
                fi;
                me = me << 1
            od
        }
    }
}

#define all_made(q)  ((members[q] & present) && within(members[q] & present, made[q]))
#define is_lost(q)   ((voted[q] & willing) && !refused[q] && !keeps_half(q, LAST))
#define is_disputed  ((on_a & present) && (on_b & present))

inline demand_progress() {
    settle(0, 1);
    willing = present & ~done;
    members[LAST] = willing;
    if
    :: all_made(0) || all_made(1) -> skip  /* the game has moved on to the next round */
    :: else ->
        if
        :: !majority(willing, ALL) || is_lost(0) || is_lost(1) || is_disputed -> skip
        :: else ->
            if
            :: willing == ALL -> progress = (!voted[0] || refused[0]) && (!voted[1] || refused[1])
            :: else -> settle(LAST, LAST); progress = (made[LAST] == willing)
            fi
        fi
    fi;
    assert(progress)
}

#define takes_lowest(s, of) (((((s) & (of)) + ((of) & -(of))) & (s) & (of)) == 0)
#define is_canonical(s) (takes_lowest(s, members[0] & ~LIAR) && takes_lowest(s, ALL & ~members[0] & ~LIAR))

inline pick_lie() {
    if :: lie = FORK :: LIAR -> lie = A :: LIAR -> lie = B fi
}

active proctype table() {
    atomic {
        /* The honest seats are alike, so of the choices of members that differ by a renaming, one is tried. */
        if
        :: members[0] = ALL >> 1
        :: SEATS == 5 -> members[0] = ALL >> 2
        :: LIAR -> members[0] = ALL - 1
        :: LIAR && SEATS == 5 -> members[0] = (ALL >> 1) - 1
        fi;
        select (p : 1 .. 31);
        members[1] = (p < ALL && majority(p, ALL) && is_canonical(p) -> p : members[0]);
        if :: b_ends = 0 :: LIAR -> b_ends = 1 fi;
        p = 0
    }
    do
    :: atomic {
        if :: me = 1 :: me = 2 :: me = 4 :: SEATS > 3 -> me = 8 :: SEATS > 4 -> me = 16 fi;
        if :: p = 0 :: p = 1 fi;
        if
        :: me == LIAR && (members[p] & me) && voted[p] == members[p] - me -> voted[p] = members[p]  /* it matters only as the last */
        :: me == LIAR && (members[p] & me) -> refused[p] = refused[p] | me
        :: me != LIAR && may_apply -> on_a = on_a | me
        :: me != LIAR && may_apply && LIAR -> on_b = on_b | me
        :: me != LIAR && undecided -> refuse()
        :: me != LIAR && may_vote -> vote()
        :: me != LIAR && voted[p] == members[p] -> pick_lie(); if :: may_make -> make() :: else fi
        :: else
        fi;
        me = 0; p = 0; lie = 0
    }
    :: atomic {
        select (present : 3 .. 31);
        pick_lie();
        d_step {
            if
            :: present <= ALL && !(present & LIAR) && majority(present, ALL) -> demand_progress()
            :: else
            fi;
            /* Every run ends in one state, which keeps the search small. */
            for (p : 0 .. LAST) {
                members[p] = 0; voted[p] = 0; refused[p] = 0; named_a[p] = 0; named_b[p] = 0; made[p] = 0
            }
            on_a = 0; on_b = 0; b_ends = 0; me = 0; p = 0; lie = 0; present = 0; willing = 0; round = 0
        }
        break
    }
    od
}
