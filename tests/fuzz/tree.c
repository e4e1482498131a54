/* A tree's XML, which may include itself or another file, run by two agents. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    static const char other[] =
        "<root BTCPP_format='4'><BehaviorTree ID='Other'><Script code='a := 1'/></BehaviorTree></root>";
    tw_loader* loader = loader_with("main.xml", bytes, size);
    tw_loader_add_file(loader, "other.xml", other, sizeof other - 1);
    run_scene_with(loader,
                   "terrain: {size: [16, 16]}\n"
                   "trees: {main: {file: main.xml, allow_unknown: true}}\n"
                   "agents: {a: {tree: main, target: b}, b: {tree: main, position: [3, 3]}}\n",
                   6);
    return 0;
}
