"""What the C declarations leave to their comments. Rewording a comment must not change a binding, so it is here."""

from headers import Api

# Functions whose origin and points are an x and a z. All others have three axes.
ON_THE_GROUND = ("tw_terrain_", "tw_wind_", "tw_fire_", "tw_forecast_", "tw_hazard_", "tw_gas_read_depths")

# Numbers in one vector, or in one element of an array. 0 stands for the function's axes.
WIDTHS = {
    "origin": 0,
    "points": 0,
    "position": 3,
    "center": 3,
    "from": 3,
    "to": 3,
    "camera": 3,
    "out_position": 3,
    "positions": 3,
    "headings": 3,
    "rotation": 4,
    "box": 6,
    "rays": 6,
    "matrices": 12,
    "out_velocity": 2,
    "velocities": 2,
    "colors": 4,
}
VECTORS = {"origin", "position", "center", "from", "to", "camera", "rotation", "box", "out_position", "out_velocity"}
SIDES = {"tw_cell_block": ("columns", "rows"), "tw_texel_rect": ("width", "height")}
LONG_NOUNS = ("heat_sensor", "gas_emitter")

# Parameters that may be null, beside every `origin`. A block that says how long an array is cannot be.
OPTIONAL = {
    "tw_agent_create_many": {"poses", "out_ids"},
    "tw_agent_spawn": {"out_ids"},
    "tw_burnable_ignite": {"def"},
    "tw_fire_export_changes": {"block"},
    "tw_fire_ignite": {"def"},
    "tw_fire_read_burning": {"block"},
    "tw_fire_read_scar": {"block"},
    "tw_flock_add_members": {"headings"},
    "tw_flock_load_pose": {"position"},
    "tw_loader_create": {"def"},
    "tw_loader_set_root": {"folder"},
    "tw_obstacle_move": {"rotation"},
    "tw_scene_load": {"hooks"},
    "tw_space_get_revision": {"block"},
    "tw_tree_builder_bake": {"tree"},
    "tw_tree_create": {"name", "built_tree"},
    "tw_tree_create_baked": {"name"},
    "tw_tree_load": {"name"},
    "tw_tree_replace": {"built_tree"},
    "tw_view_create": {"def"},
    "tw_world_create": {"def", "hooks"},
}

# Functions for which finding nothing is an answer.
SEARCHES = {
    "tw_action_get_port",
    "tw_blackboard_get",
    "tw_cell_from_point",
    "tw_hazard_find_flames",
    "tw_object_find",
    "tw_simd_name",
    "tw_space_find_room",
    "tw_status_name",
    "tw_tree_builder_find_type",
    "tw_value_type_name",
}

# Functions whose outputs do not show that the result was TW_PARTIAL.
MAY_BE_PARTIAL = {"tw_world_advance"}

# Each uint32_t that is 0 or 1: by the start of its name, by its name, or by its owner and its name.
FLAG_PREFIXES = ("is_", "has_", "was_")
FLAGS = {
    "affects_fire",
    "affects_flocks",
    "blocks",
    "caching",
    "cell_events",
    "cosmetic",
    "enabled",
    "feels_hazard",
    "feels_heat",
    "flammable",
    "gas_dims_sight",
    "lights_fuel",
    "out_has_room",
    "out_was_quiet",
    "picks_target",
    "profile",
    "sees_flames",
    "solid",
    "stops_at_walls",
    "tw_blackboard_set_bool.value",
}


def is_flag(owner: str, name: str, base: str) -> bool:
    return base == "uint32_t" and (name.startswith(FLAG_PREFIXES) or name in FLAGS or f"{owner}.{name}" in FLAGS)


def stale(api: Api) -> list[str]:
    """The entries above that name nothing in the headers."""
    owners = {name: function.parameters for name, function in api.functions.items()}
    owners |= {name: struct.fields for name, struct in api.structs.items()}
    known = set(owners)
    for owner, variables in owners.items():
        known |= {name for variable in variables for name in (variable.name, f"{owner}.{variable.name}")}
    optional = {f"{function}.{name}" for function, names in OPTIONAL.items() for name in names}
    return sorted((optional | SEARCHES | MAY_BE_PARTIAL | FLAGS | set(WIDTHS)) - known)
