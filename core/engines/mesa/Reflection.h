// What an entry point expects of its pipeline, as its SPIR-V declares it.
#pragma once

#include "core/engines/mesa/SpirvText.h"
#include "core/job/ShaderStages.h"

#include <QMap>

namespace irscope::mesa {

struct Scalar {
    char kind = 'f'; ///< or 'i', 'u' or 'b'
    int bits = 32;
};

/// What one location of the inputs or outputs holds.
struct Slot {
    QString name;
    int location = 0;
    int component = 0;
    Scalar scalar;
    int count = 1;
    bool isOfPatch = false;

    /// In GLSL, with an explicit size: "f32vec3".
    QString type() const;
};

struct Binding {
    QString name;
    int set = 0;
    int number = 0;
    int type = 0; ///< a VkDescriptorType
    const char* typeName = "";
    int count = 1;
    bool isUnsized = false; ///< so that the count is assumed
};

struct Constant {
    QString name;
    int id = 0;
    Scalar scalar;
    QString value;
    bool isGiven = false; ///< by the user
};

struct EntryPoint {
    QString model;
    QString name;
};

struct Interface {
    std::vector<Binding> bindings; ///< those that it uses come first
    std::vector<Slot> inputs, outputs;
    std::vector<Constant> constants;
    int pushBytes = 0;
    QStringList capabilities;
    QMap<QString, QStringList> modes;
    QStringList builtIns;
};

std::vector<EntryPoint> entryPointsOf(const std::vector<Instruction>& module);

/// `constants` are the user's, as ID=VALUE or NAME=VALUE. They may size arrays.
Interface interfaceOf(const std::vector<Instruction>& module, const EntryPoint& entry,
                      const QStringList& constants);

} // namespace irscope::mesa
