// The typed model of IGC's metadata that all passes share.
//
// What belongs in `!igc.functions` is written at once. What belongs in `!IGCMetadata` stays here until
// `serialize`. Facts that IGC 2.38 moved from the first to the second are read from either.
#pragma once

#include "passes/metadata/Field.h"
#include "passes/metadata/FunctionList.h"

namespace irscope::passes {

/// The table of implicit-argument ids that the passes read and write.
inline constexpr char kIdTable = 'F';

/// -1 stands for "not set".
struct ArgumentInfo {
    long long id = -1;
    long long explicitArgument = -1;
    long long structOffset = -1;
    long long floatCoordinates = -1;
    long long integerCoordinates = -1;
};

struct InlineSampler {
    int value = 0;
    int addressMode = 0;
    int index = 0;
    int hardwareAddressMode = 0;
    bool linear = false;
    bool normalized = false;
};

struct CompileOptions {
    bool finiteMathOnly = false;
    int loadCacheDefault = -1;
    int storeCacheDefault = -1;
    int forcedSimdSize = 0;
    bool bindlessImages = false;
    bool tracksSamplers = false;
    bool bindlessImagesExtension = false;
};

class ModuleMetadata {
public:
    explicit ModuleMetadata(llvm::Module& module);

    FunctionList& functions() { return functions_; }

    CompileOptions options() const;
    void forceSimdSize(int size);

    /// Defined, and listed as an entry point.
    bool isEntry(const llvm::Function& function) const;
    /// An entry function, or one whose record calls it a kernel.
    bool isKernel(const llvm::Function& function) const;

    void registerUserFunction(llvm::Function& function);

    /// Such as `image2d_t`. Empty if it is not known.
    llvm::StringRef baseType(const llvm::Argument& argument) const;

    /// 0 if the function requires none.
    int subGroupSize(const llvm::Function& function) const;
    void requireSubGroupSize(llvm::Function& function, int size);

    /// In the order in which they follow the explicit ones.
    std::vector<ArgumentInfo> implicitArguments(const llvm::Function& function) const;
    void addImplicitArguments(llvm::Function& function, llvm::ArrayRef<ArgumentInfo> added);

    std::optional<long long> inlineSamplerValue(const llvm::Function& function, long long index) const;
    void addInlineSampler(llvm::Function& function, const InlineSampler& sampler);

    /// Writes `!IGCMetadata` anew.
    void serialize();

private:
    const Field* recordOf(const llvm::Function& function) const;
    const Field* find(const llvm::Function& function, std::initializer_list<llvm::StringRef> path) const;
    Field& field(llvm::Function& function, llvm::StringRef name);

    llvm::Module& module_;
    FunctionList functions_{module_};
    Field root_{.name = "ModuleMD"};
    /// The field before each record, which names its function. It is checked, since a pass may replace that.
    mutable llvm::DenseMap<const llvm::Function*, std::list<Field>::const_iterator> keys_;
};

} // namespace irscope::passes
