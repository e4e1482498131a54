/* Stand-ins that link last, for functions whose bodies are not there yet. */
__attribute__((weak)) long map_after_step(void) {
    return 0;
}
__attribute__((weak)) long map_begin(void) {
    return 0;
}
__attribute__((weak)) long map_destroy(void) {
    return 0;
}
__attribute__((weak)) long map_finish(void) {
    return 0;
}
__attribute__((weak)) long map_path_is_known(void) {
    return 0;
}
__attribute__((weak)) long tw__tree_bake(void) {
    return 0;
}
__attribute__((weak)) long tw_blackboard_push(void) {
    return -8;
}
__attribute__((weak)) long tw_blackboard_set(void) {
    return -8;
}
__attribute__((weak)) long tw_blackboard_set_urgent(void) {
    return -8;
}
__attribute__((weak)) long tw_burnable_douse(void) {
    return -8;
}
__attribute__((weak)) long tw_burnable_get_def(void) {
    return -8;
}
__attribute__((weak)) long tw_burnable_get_info(void) {
    return -8;
}
__attribute__((weak)) long tw_burnable_ignite(void) {
    return -8;
}
__attribute__((weak)) long tw_fire_douse(void) {
    return -8;
}
__attribute__((weak)) long tw_fire_extend(void) {
    return -8;
}
__attribute__((weak)) long tw_fire_get_stats(void) {
    return -8;
}
__attribute__((weak)) long tw_fire_ignite(void) {
    return -8;
}
__attribute__((weak)) long tw_fire_protect(void) {
    return -8;
}
__attribute__((weak)) long tw_fire_put_out(void) {
    return -8;
}
__attribute__((weak)) long tw_fire_read_scar(void) {
    return -8;
}
__attribute__((weak)) long tw_fire_set_fuel(void) {
    return -8;
}
__attribute__((weak)) long tw_fire_stop(void) {
    return -8;
}
__attribute__((weak)) long tw_flame_place(void) {
    return -8;
}
__attribute__((weak)) long tw_flock_def_preset(void) {
    return -8;
}
__attribute__((weak)) long tw_flock_get_def(void) {
    return -8;
}
__attribute__((weak)) long tw_flock_get_info(void) {
    return -8;
}
__attribute__((weak)) long tw_flock_load_pose(void) {
    return -8;
}
__attribute__((weak)) long tw_flock_read_members(void) {
    return -8;
}
__attribute__((weak)) long tw_flock_save_pose(void) {
    return -8;
}
__attribute__((weak)) long tw_pattern_stop(void) {
    return -8;
}
__attribute__((weak)) long tw_route_set_points(void) {
    return -8;
}
__attribute__((weak)) long tw_tree_get_info(void) {
    return -8;
}
__attribute__((weak)) long tw_tree_replace_baked(void) {
    return -8;
}
__attribute__((weak)) long tw_value_parse(void) {
    return -8;
}
