// The baseline is tuned too: it sums as it searches and stores no neighbors, and it visits members in the tree's order.
#include "baseline.h"

#include <cmath>
#include <nanoflann.hpp>
#include <random>
#include <vector>

namespace {

struct Member {
    float position[3];
    float heading[3];
};

// What nanoflann asks of a set of points.
struct Points {
    std::vector<Member> members;

    size_t kdtree_get_point_count() const {
        return members.size();
    }
    float kdtree_get_pt(size_t index, size_t axis) const {
        return members[index].position[axis];
    }
    template <class Box> bool kdtree_get_bbox(Box& /*box*/) const {
        return false;
    }
};

// What it asks of a set of results.
struct NeighborSums {
    const Points& points;
    const Member& self;
    float offsets[3] = {};
    float crowding[3] = {};
    float headings[3] = {};
    size_t count = 0;

    size_t size() const {
        return count;
    }
    bool full() const {
        return true;
    }
    float worstDist() const {
        return 1;
    }
    bool addPoint(float distance_squared, uint32_t index) {
        const Member& other = points.members[index];
        for (int axis = 0; axis < 3; axis++) {
            const float offset = other.position[axis] - self.position[axis];
            offsets[axis] += offset;
            crowding[axis] += offset * (1 - distance_squared) * (1 - distance_squared);
            headings[axis] += other.heading[axis];
        }
        count++;
        return true;
    }
};

using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Points>, Points, 3>;

constexpr size_t leaf_size = 24;

void normalize(float* vector) {
    const float scale = 1 / std::sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2] + 1e-20F);
    for (int axis = 0; axis < 3; axis++) {
        vector[axis] *= scale;
    }
}

Member steer(const Points& points, const Tree& tree, Member member) {
    NeighborSums sums{points, member};
    tree.findNeighbors(sums, member.position, nanoflann::SearchParams());
    normalize(sums.offsets);
    float wish[3];
    for (int axis = 0; axis < 3; axis++) {
        wish[axis] = sums.offsets[axis] - sums.crowding[axis] + sums.headings[axis] / static_cast<float>(sums.count);
    }
    normalize(wish);
    for (int axis = 0; axis < 3; axis++) {
        member.heading[axis] += (wish[axis] - member.heading[axis]) * 0.05F;
    }
    normalize(member.heading);
    for (int axis = 0; axis < 3; axis++) {
        member.position[axis] += member.heading[axis] * 0.2F / 60;
    }
    return member;
}

} // namespace

struct baseline_flock {
    Points points;
    std::vector<Member> next;
};

baseline_flock* baseline_create(uint32_t count, float side) {
    auto* flock = new baseline_flock{{std::vector<Member>(count)}, std::vector<Member>(count)};
    std::mt19937 dice(1);
    std::uniform_real_distribution<float> place(0, side);
    std::uniform_real_distribution<float> direction(-1, 1);
    for (Member& member : flock->points.members) {
        for (int axis = 0; axis < 3; axis++) {
            member.position[axis] = place(dice);
            member.heading[axis] = direction(dice);
        }
        normalize(member.heading);
    }
    return flock;
}

void baseline_step(baseline_flock* flock) {
    const Tree tree(3, flock->points, {leaf_size});
    for (size_t i = 0; i < flock->next.size(); i++) {
        flock->next[i] = steer(flock->points, tree, flock->points.members[tree.vAcc[i]]);
    }
    flock->points.members.swap(flock->next);
}

void baseline_destroy(baseline_flock* flock) {
    delete flock;
}
