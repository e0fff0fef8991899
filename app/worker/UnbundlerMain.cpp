// irscope-unbundler: reads a container from its standard input, and writes the list of the programs in it.
#include "core/protocol/Wire.h"
#include "core/worker/containers/Unbundler.h"

#include <iostream>
#include <sstream>

int main() {
    std::ios::sync_with_stdio(false);
    std::ostringstream container;
    container << std::cin.rdbuf();
    std::cout << irscope::protocol::encode(irscope::worker::programsIn(container.view()));
}
