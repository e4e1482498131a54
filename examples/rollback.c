/* Peers in rollback. Each steps at once, as if the others did nothing. When an input arrives, up to 8 steps late, it
 * goes back to that step and steps again. A third peer joins from a snapshot, and in the end all hashes agree. */
#include "example.h"

enum { PEERS = 3, STEPS = 10000, JOIN_STEP = 4000, MOST_DELAY = 8, SLOTS = MOST_DELAY + 2 };

/* What one player did before one step, as a journal. These bytes are all that the network carries. */
typedef struct input {
    uint8_t bytes[320];
    uint64_t size;
    int arrives_at[PEERS];
} input;

static input inputs[STEPS][PEERS];
static tw_world* peers[PEERS];
static int rollbacks;

static int roll(int sides) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (int)(state >> 8) % sides;
}

static tw_world* create_match(void) {
    tw_world* world = create_world(120);
    tw_flock_def deer;
    tw_flock_def_preset(&deer, sizeof deer, TW_FLOCK_HERD);
    deer.home[0] = 60;
    deer.home[2] = 60;
    tw_flock_create(world, &deer, NULL);
    return world;
}

/* Now and then the player lights a fire or throws water. A deferred journal writes the call down without making it. */
static void play(int player, int step) {
    tw_world* world = peers[player];
    input* own = &inputs[step][player];
    tw_shape spot;
    const int x = roll(120);
    tw_shape_circle(&spot, sizeof spot, x, roll(120), 2);
    tw_fire_def fire;
    tw_fire_def_init(&fire, sizeof fire);
    fire.owner = (uint64_t)player;
    fire.max_area = 60;

    tw_journal_start(world, TW_JOURNAL_DEFER);
    const int choice = roll(200);
    if (choice == 0) {
        tw_fire_ignite(world, &spot, &fire, NULL);
    } else if (choice < 10) {
        tw_fire_douse(world, &spot, 5);
    }
    tw_journal_take(world, own->bytes, sizeof own->bytes, &own->size);
    tw_journal_stop(world);

    for (int peer = 0; peer < PEERS; peer++) {
        own->arrives_at[peer] = peer == player ? step : step + roll(MOST_DELAY + 1);
    }
}

/* Runs the steps from `first` through `now`, with the inputs that have arrived. */
static void run(int peer, int first, int now) {
    for (int step = first; step <= now; step++) {
        tw_checkpoint_save(peers[peer], (uint32_t)(step % SLOTS));
        for (int player = 0; step < STEPS && player < PEERS; player++) {
            const input* given = &inputs[step][player];
            if (given->arrives_at[peer] <= now) {
                tw_journal_apply(peers[peer], given->bytes, given->size);
            }
        }
        tw_world_step(peers[peer]);
    }
}

static void update(int peer, int now) {
    int first = now;
    for (int step = now - 1; step >= 0 && step >= now - MOST_DELAY; step--) {
        for (int player = 0; step < STEPS && player < PEERS; player++) {
            first = inputs[step][player].size > 0 && inputs[step][player].arrives_at[peer] == now ? step : first;
        }
    }
    if (first < now) {
        tw_checkpoint_restore(peers[peer], (uint32_t)(first % SLOTS));
        rollbacks++;
    }
    run(peer, first, now);
}

/* The snapshot must be of a step so old that no input can still change it. */
static void join(int peer, int now) {
    const int settled = now - MOST_DELAY;
    tw_checkpoint_restore(peers[0], (uint32_t)(settled % SLOTS));
    uint64_t size = 0;
    tw_snapshot_save(peers[0], NULL, 0, &size);
    void* snapshot = malloc((size_t)size);
    tw_snapshot_save(peers[0], snapshot, size, NULL);
    run(0, settled, now - 1);

    peers[peer] = create_world(0);
    tw_snapshot_load(peers[peer], snapshot, size);
    free(snapshot);
    run(peer, settled, now - 1);
}

int main(void) {
    peers[0] = create_match();
    peers[1] = create_match();
    for (int now = 0; now < STEPS + MOST_DELAY; now++) {
        if (now == JOIN_STEP) {
            join(2, now);
        }
        for (int peer = 0; now < STEPS && peer < PEERS && peers[peer]; peer++) {
            play(peer, now);
        }
        for (int peer = 0; peer < PEERS && peers[peer]; peer++) {
            update(peer, now);
        }
    }
    uint64_t hashes[PEERS];
    for (int peer = 0; peer < PEERS; peer++) {
        tw_world_hash(peers[peer], &hashes[peer]);
        printf("peer %d: %016llx\n", peer, (unsigned long long)hashes[peer]);
        tw_world_destroy(peers[peer]);
    }
    printf("after %d steps and %d rollbacks\n", STEPS, rollbacks);
    return rollbacks > 0 && hashes[0] == hashes[1] && hashes[1] == hashes[2] ? 0 : 1;
}
