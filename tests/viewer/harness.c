#include "harness.h"

#include <fcntl.h>
#include <glob.h>
#include <png.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char viewer_path[] = TW_BINARY_DIR "/tinderwild-view";

void enter_folder(const char* name) {
    assert_int_equal(chdir(TW_BINARY_DIR "/tests"), 0);
    mkdir(name, 0777);
    assert_int_equal(chdir(name), 0);
    glob_t found;
    if (glob("*", 0, NULL, &found) == 0) {
        for (size_t index = 0; index < found.gl_pathc; index++) {
            unlink(found.gl_pathv[index]);
        }
        globfree(&found);
    }
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    setenv("SDL_VIDEODRIVER", "x11", 1);
    setenv("XDG_RUNTIME_DIR", ".", 0);
}

void write_text(const char* path, const char* text) {
    FILE* file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

char* read_file(const char* path, size_t* out_size) {
    struct stat status;
    FILE* file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fstat(fileno(file), &status), 0);
    char* bytes = calloc((size_t)status.st_size + 1, 1);
    const size_t size = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    if (out_size != NULL) {
        *out_size = size;
    }
    return bytes;
}

bool file_has(const char* path, const char* words) {
    char* text = read_file(path, NULL);
    const bool has = strstr(text, words) != NULL;
    free(text);
    return has;
}

pid_t start_program(const char* const* command, const char* log) {
    const int output = open(log, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    assert_true(output >= 0);
    const pid_t program = fork();
    assert_true(program >= 0);
    if (program == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        execvp(command[0], (char* const*)command);
        perror(command[0]);
        _exit(127);
    }
    close(output);
    return program;
}

int wait_for_program(pid_t program) {
    int status = 0;
    assert_int_equal(waitpid(program, &status, 0), program);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

image read_png(const char* path) {
    png_image file = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&file, path));
    file.format = PNG_FORMAT_RGBA;
    const image picture = {malloc(PNG_IMAGE_SIZE(file)), (int)file.width, (int)file.height};
    assert_true(png_image_finish_read(&file, NULL, picture.pixels, 0, NULL));
    return picture;
}

bool is_flame(int red, int green, int blue) {
    return red > 225 && green > 90 && blue < red - 70;
}

bool is_char(int red, int green, int blue) {
    return red < 90 && green < 90 && blue < 90;
}

bool is_blue(int red, int green, int blue) {
    return blue > red + 40 && blue > green;
}

double share_near(image picture, int x, int y, int reach, color_test* passes) {
    int passed = 0;
    int tested = 0;
    for (int row = y > reach ? y - reach : 0; row <= y + reach && row < picture.height; row++) {
        for (int column = x > reach ? x - reach : 0; column <= x + reach && column < picture.width; column++) {
            const uint8_t* pixel = picture.pixels + 4 * (row * picture.width + column);
            passed += passes(pixel[0], pixel[1], pixel[2]);
            tested++;
        }
    }
    return (double)passed / tested;
}
