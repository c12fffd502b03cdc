#include <stdio.h>

#include "cli/command.h"
#include "device/device.h"

static void print_gpu(int number) {
    Error why_not;
    Device *gpu = device_open(number, &why_not);
    if (gpu) printf("%d\t%s\t%zu MiB\n", number, device_traits(gpu)->name, device_traits(gpu)->memory >> 20);
    else printf("%d\tunusable\t%s\n", number, why_not.message);
    device_close(gpu);
}

bool run_devices(Command *command, int argc, char **argv, Error *error) {
    (void)command;
    const Option none[] = {{0}};
    const Usage usage = {.name = "devices",
                         .operands = "",
                         .purpose =
                             "Lists the GPUs by the numbers that --device takes, or says why there are none.",
                         .examples = "  wfagpu devices\n",
                         .own = none,
                         .common = none};
    Operands operands;
    if (!parse_command_line(&usage, argc, argv, &operands, error)) return false;
    if (operands.help_shown) return true;
    if (operands.count > 0) return fail(error, STATUS_BAD_INPUT, "devices takes no arguments");

    Error why_not;
    int count = 0;
    if (!count_gpus(&count, &why_not)) return puts(why_not.message), true;
    for (int number = 0; number < count; number++) print_gpu(number);
    return true;
}
