// The viewer's only C++: Dear ImGui behind widgets.h, and SDL's input fed to it.
#include "ui/widgets.h"

#include <SDL.h>
#include <imgui.h>

#include <cstdarg>
#include <cstring>

static_assert(sizeof(ImDrawVert) == 20 && sizeof(ImDrawIdx) == 2, "panel_vertex must match ImGui's");

namespace {

const struct {
    ImGuiKey key;
    SDL_Scancode code;
} text_keys[] = {{ImGuiKey_Tab, SDL_SCANCODE_TAB},
                 {ImGuiKey_LeftArrow, SDL_SCANCODE_LEFT},
                 {ImGuiKey_RightArrow, SDL_SCANCODE_RIGHT},
                 {ImGuiKey_Home, SDL_SCANCODE_HOME},
                 {ImGuiKey_End, SDL_SCANCODE_END},
                 {ImGuiKey_Delete, SDL_SCANCODE_DELETE},
                 {ImGuiKey_Backspace, SDL_SCANCODE_BACKSPACE},
                 {ImGuiKey_Enter, SDL_SCANCODE_RETURN},
                 {ImGuiKey_Escape, SDL_SCANCODE_ESCAPE},
                 {ImGuiKey_A, SDL_SCANCODE_A}};

#if IMGUI_VERSION_NUM < 18700
// Before 1.87 ImGui has no queue of input, so a press shorter than a frame is held here until a frame has seen it.
struct held_input {
    bool* flag;
    bool is_released;
};
ImVector<held_input> fresh_presses;

void set_down(bool* flag, bool down) {
    for (held_input& press : fresh_presses) {
        if (press.flag == flag) {
            press.is_released = !down;
            return;
        }
    }
    *flag = down;
    if (down) {
        fresh_presses.push_back({flag, false});
    }
}

void settle_input() {
    for (const held_input& press : fresh_presses) {
        *press.flag = !press.is_released;
    }
    fresh_presses.clear();
}

void take_key(ImGuiKey key, SDL_Scancode code, bool down) {
    ImGui::GetIO().KeyMap[key] = code;
    set_down(&ImGui::GetIO().KeysDown[code], down);
}

void take_modifiers(Uint16 modifiers) {
    set_down(&ImGui::GetIO().KeyCtrl, (modifiers & KMOD_CTRL) != 0);
    set_down(&ImGui::GetIO().KeyShift, (modifiers & KMOD_SHIFT) != 0);
}

void take_mouse(const SDL_Event& event) {
    ImGuiIO& io = ImGui::GetIO();
    if (event.type == SDL_MOUSEMOTION) {
        io.MousePos = ImVec2(static_cast<float>(event.motion.x), static_cast<float>(event.motion.y));
    } else if (event.type == SDL_MOUSEWHEEL) {
        io.MouseWheel += static_cast<float>(event.wheel.y);
    } else if (event.button.button == SDL_BUTTON_LEFT) {
        set_down(&io.MouseDown[0], event.type == SDL_MOUSEBUTTONDOWN);
    }
}
#else
void settle_input() {
}

void take_key(ImGuiKey key, SDL_Scancode /*code*/, bool down) {
    ImGui::GetIO().AddKeyEvent(key, down);
}

void take_modifiers(Uint16 modifiers) {
    ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, (modifiers & KMOD_CTRL) != 0);
    ImGui::GetIO().AddKeyEvent(ImGuiMod_Shift, (modifiers & KMOD_SHIFT) != 0);
}

void take_mouse(const SDL_Event& event) {
    ImGuiIO& io = ImGui::GetIO();
    if (event.type == SDL_MOUSEMOTION) {
        io.AddMousePosEvent(static_cast<float>(event.motion.x), static_cast<float>(event.motion.y));
    } else if (event.type == SDL_MOUSEWHEEL) {
        io.AddMouseWheelEvent(0, static_cast<float>(event.wheel.y));
    } else if (event.button.button == SDL_BUTTON_LEFT) {
        io.AddMouseButtonEvent(0, event.type == SDL_MOUSEBUTTONDOWN);
    }
}
#endif

void set_style() {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = 5;
    style.FrameRounding = 3;
    style.GrabRounding = 3;
    style.WindowBorderSize = 0;
    style.IndentSpacing = 12;
    for (ImVec4& color : style.Colors) {
        // The stock theme's blues become embers, and its grays stay.
        const float blueness = color.z - color.x;
        color = blueness > 0.05F ? ImVec4(color.z * 0.8F, color.y * 0.62F, color.x * 0.6F, color.w) : color;
    }
    style.Colors[ImGuiCol_WindowBg] = ImVec4(0.06F, 0.055F, 0.05F, 0.88F);
    style.Colors[ImGuiCol_FrameBg] = ImVec4(1, 1, 1, 0.09F);
}

} // namespace

const uint32_t* ui_open(uint32_t* out_width, uint32_t* out_height) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    set_style();
    unsigned char* texels = nullptr;
    int width = 0;
    int height = 0;
    io.Fonts->GetTexDataAsRGBA32(&texels, &width, &height);
    *out_width = static_cast<uint32_t>(width);
    *out_height = static_cast<uint32_t>(height);
    return reinterpret_cast<const uint32_t*>(texels);
}

void ui_close() {
    ImGui::DestroyContext();
}

void ui_take_event(const SDL_Event* event) {
    if (event->type == SDL_TEXTINPUT) {
        ImGui::GetIO().AddInputCharactersUTF8(event->text.text);
    } else if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
        take_modifiers(event->key.keysym.mod);
        for (const auto& entry : text_keys) {
            if (entry.code == event->key.keysym.scancode) {
                take_key(entry.key, entry.code, event->type == SDL_KEYDOWN);
            }
        }
    } else if (event->type >= SDL_MOUSEMOTION && event->type <= SDL_MOUSEWHEEL) {
        take_mouse(*event);
    }
}

bool ui_wants_mouse() {
    return ImGui::GetIO().WantCaptureMouse;
}

bool ui_wants_keys() {
    return ImGui::GetIO().WantTextInput;
}

void ui_begin_frame(float width, float height, float seconds) {
    ImGui::GetIO().DisplaySize = ImVec2(width, height);
    ImGui::GetIO().DeltaTime = seconds > 0 ? seconds : 1e-4F;
    ImGui::NewFrame();
}

uint32_t ui_end_frame() {
    ImGui::Render();
    settle_input();
    return static_cast<uint32_t>(ImGui::GetDrawData()->CmdListsCount);
}

ui_list ui_get_list(uint32_t list) {
    const ImDrawList& drawn = *ImGui::GetDrawData()->CmdLists[static_cast<int>(list)];
    return {drawn.VtxBuffer.Data, drawn.IdxBuffer.Data, static_cast<uint32_t>(drawn.VtxBuffer.Size),
            static_cast<uint32_t>(drawn.IdxBuffer.Size), static_cast<uint32_t>(drawn.CmdBuffer.Size)};
}

ui_batch ui_get_batch(uint32_t list, uint32_t batch) {
    const ImDrawCmd& command =
        ImGui::GetDrawData()->CmdLists[static_cast<int>(list)]->CmdBuffer[static_cast<int>(batch)];
    const ImVec4& clip = command.ClipRect;
    return {{clip.x, clip.y, clip.z, clip.w}, command.VtxOffset, command.IdxOffset, command.ElemCount};
}

bool ui_begin_window(const char* title, float x, float y, float width, float height, bool collapsed, bool rearranged) {
    const ImGuiCond when = rearranged ? ImGuiCond_Always : ImGuiCond_FirstUseEver;
    ImGui::SetNextWindowPos(ImVec2(x, y), when);
    ImGui::SetNextWindowSize(ImVec2(width, height), when);
    ImGui::SetNextWindowCollapsed(collapsed, ImGuiCond_Once);
    const bool is_open = ImGui::Begin(title, nullptr, ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PushItemWidth(ImGui::GetWindowWidth() * 0.48F);
    return is_open;
}

bool ui_begin_banner(const char* name, float x, float y, float width, bool hangs, uint32_t color) {
    ImGui::SetNextWindowPos(ImVec2(x, y), ImGuiCond_Always, ImVec2(0.5F, hangs ? 0.0F : 1.0F));
    ImGui::SetNextWindowSize(ImVec2(width, 0));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, color);
    const bool is_open = ImGui::Begin(name, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs);
    ImGui::PopStyleColor();
    ImGui::PushItemWidth(0);
    return is_open;
}

void ui_end_window() {
    ImGui::PopItemWidth();
    ImGui::End();
}

bool ui_header(const char* label, bool open) {
    return ImGui::CollapsingHeader(label, open ? ImGuiTreeNodeFlags_DefaultOpen : ImGuiTreeNodeFlags_None);
}

bool ui_begin_branch(const char* label) {
    return ImGui::TreeNode(label);
}

void ui_end_branch() {
    ImGui::TreePop();
}

void ui_push_id(const char* text, uint32_t number) {
    ImGui::PushID(static_cast<int>(ImGui::GetID(text) + number));
}

void ui_pop_id() {
    ImGui::PopID();
}

void ui_begin_disabled(bool disabled) {
    ImGui::BeginDisabled(disabled);
}

void ui_end_disabled() {
    ImGui::EndDisabled();
}

void ui_same_line(float x) {
    ImGui::SameLine(x);
}

void ui_tooltip(const char* text) {
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsItemActive()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(360);
        ImGui::TextUnformatted(text);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

void ui_text(uint32_t color, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ImGui::PushStyleColor(ImGuiCol_Text, color != 0 ? color : ImGui::GetColorU32(ImGuiCol_Text));
    ImGui::TextWrappedV(format, arguments);
    ImGui::PopStyleColor();
    va_end(arguments);
}

bool ui_button(const char* label) {
    return ImGui::Button(label);
}

bool ui_checkbox(const char* label, bool* value) {
    return ImGui::Checkbox(label, value);
}

bool ui_radio(const char* label, bool chosen) {
    return ImGui::RadioButton(label, chosen);
}

bool ui_slider(const char* label, double* values, uint32_t count, double least, double most, const char* format,
               bool logarithmic) {
    const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | (logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    return ImGui::SliderScalarN(label, ImGuiDataType_Double, values, static_cast<int>(count), &least, &most, format,
                                flags);
}

bool ui_drag(const char* label, double* values, uint32_t count, double least, double most, const char* format) {
    return ImGui::DragScalarN(label, ImGuiDataType_Double, values, static_cast<int>(count), 0.05F, &least, &most,
                              format, ImGuiSliderFlags_AlwaysClamp);
}

bool ui_color(const char* label, float* color) {
    return ImGui::ColorEdit3(label, color, ImGuiColorEditFlags_DisplayHex);
}

bool ui_integer(const char* label, uint64_t* value) {
    return ImGui::InputScalar(label, ImGuiDataType_U64, value);
}

bool ui_input(const char* label, char* text, uint32_t capacity) {
    return ImGui::InputText(label, text, capacity, ImGuiInputTextFlags_EnterReturnsTrue);
}

bool ui_begin_combo(const char* label, const char* shown) {
    return ImGui::BeginCombo(label, shown);
}

bool ui_choice(const char* label, bool chosen) {
    return ImGui::Selectable(label, chosen);
}

void ui_end_combo() {
    ImGui::EndCombo();
}

void ui_stacked_graph(const float* values, uint32_t stride, uint32_t series, const uint32_t* colors, uint32_t bars,
                      uint32_t start, float top) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, 64);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(corner, ImVec2(corner.x + size.x, corner.y + size.y), ImGui::GetColorU32(ImGuiCol_FrameBg));
    const float width = size.x / static_cast<float>(bars);
    for (uint32_t bar = 0; bar < bars; bar++) {
        const float left = corner.x + width * static_cast<float>(bar);
        float bottom = corner.y + size.y;
        for (uint32_t layer = 0; layer < series; layer++) {
            const float height = values[(start + bar) % bars * stride + layer] / top * size.y;
            canvas.AddRectFilled(ImVec2(left, bottom - height), ImVec2(left + width, bottom), colors[layer]);
            bottom -= height;
        }
    }
    ImGui::Dummy(size);
}
