#include "command.h"

int main(int count, char **words) {
    command_fill_closed_streams();
    return command_run(count, words, NULL);
}
