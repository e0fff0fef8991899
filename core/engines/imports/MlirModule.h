// An MLIR module as a log has shown it so far, in parts: each operation that it names, and a header for the
// rest.
#pragma once

#include "core/ir/mlir/Prints.h"
#include "core/protocol/Events.h"

namespace irscope::importing {

class MlirModule {
public:
    struct Update {
        std::vector<protocol::Change> changes;
        std::string function;  ///< the part that the print was of; empty if it was of the whole module
        bool isUnseen = false; ///< no print had shown that part, or the module, before
    };

    Update take(const mlir::Print& print);

private:
    struct Version {
        std::string text;
        std::vector<std::uint32_t> ids;
    };

    void takeWhole(const mlir::Print& print, Update& update);
    void takePart(const std::string& text, Update& update);
    void setFunction(const std::string& name, std::string text, Update& update);
    void setHeader(std::string text, Update& update);

    std::map<std::string, Version> functions_;
    std::string header_;
    bool hasSeenWhole_ = false;
    std::uint32_t lastId_ = 0;
};

} // namespace irscope::importing
