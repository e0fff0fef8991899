// A printed module, IR or MIR, cut into what it defines.
#pragma once

#include <QStringList>

#include <string_view>
#include <vector>

namespace irscope::repro {

struct Entity {
    QString function;  ///< its name, if this is a function with a body
    QStringList lines; ///< without blank ones, and without comments other than a function's attributes
    bool isMachineCode = false;

    /// What two printings of the same thing share: values are renamed in order, and `!N` and `#N` lose their
    /// N.
    QString canonical;
};

/// Of MIR, only the machine functions.
std::vector<Entity> entitiesOf(std::string_view module);

const Entity* findFunction(const std::vector<Entity>& entities, const QString& name);

bool isMir(std::string_view module);

/// Those that are neither blank nor a comment.
int countLines(std::string_view module);

} // namespace irscope::repro
