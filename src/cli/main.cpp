#include <iostream>

#include "base/system.h"
#include "cli/program.h"

int main(int count, char** arguments) {
    return supple::cli::run_program({arguments + 1, arguments + count},
                                    {std::cout, std::cerr, supple::system::standard_error_is_terminal()});
}
