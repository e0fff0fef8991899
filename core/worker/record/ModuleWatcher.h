// Finds out what has changed in a module's IR since it last looked, and prints only that.
#pragma once

#include "core/worker/record/ChangeList.h"
#include "core/worker/record/Focus.h"
#include "core/worker/record/FunctionPrinter.h"
#include "core/worker/record/ValueIds.h"

#include <llvm/IR/ValueMap.h>

namespace irscope::worker {

class ModuleWatcher {
public:
    /// An `exhaustive` watcher trusts no fingerprint.
    ModuleWatcher(ChangeList& changes, Numbering& numbering, ValueIds& ids, const Focus& focus,
                  bool exhaustive)
        : changes_(changes), numbering_(numbering), ids_(ids), focus_(focus), exhaustive_(exhaustive) {}

    /// Turns to another module. The next scan compares it with the last one, part by part.
    void watch(const llvm::Module& module);

    void scanEverything();

    /// Scans these functions and what a pass on them can reach: the globals that they use, globals that came
    /// or went, the callers of new functions, functions that lost an instruction, and named metadata.
    void scanAround(llvm::ArrayRef<const llvm::Function*> functions);

    /// For a function that has its machine code, after which its IR hardly ever changes. Saves memory.
    void retire(const llvm::Function& function);

private:
    struct Seen {
        GlobalFingerprint fingerprint;
        std::vector<const llvm::MDNode*> nodes;
        std::vector<llvm::WeakVH> usedBodies;
    };
    struct SeenGlobals : llvm::ValueMapConfig<const llvm::GlobalValue*> {
        enum : bool { FollowRAUW = false };
    };

    /// Differs when globals or named metadata come or go, or the target or its layout gets another length.
    /// Takes constant time.
    Fingerprint roster() const;

    /// With a narrow focus, a global without a body is watched once a function in focus has used it.
    bool isWatched(const llvm::GlobalValue& global) const;

    void survey(bool bodies);
    void scanAllGlobals();
    void scanNewGlobals();
    void scanGlobal(const llvm::GlobalValue& global, bool force = false);
    void scanNamedMetadata(const llvm::NamedMDNode& list, bool force = false);
    void scanNeighbours(const llvm::GlobalValue& function, llvm::ArrayRef<const llvm::GlobalValue*> used);
    void scanHeader();
    void scanAlteredNodes();
    void scanUnnamedGlobals();
    void scanTypeNames();
    void removeMissingParts();
    void noteType(llvm::Type* type);

    ChangeList& changes_;
    Numbering& numbering_;
    ValueIds& ids_;
    const Focus& focus_;
    bool exhaustive_;
    FunctionPrinter printer_{numbering_, ids_};

    const llvm::Module* module_ = nullptr;
    Fingerprint roster_ = 0;
    bool mayHaveLostParts_ = true; ///< any change may have been a new name
    std::size_t globalCount_ = 0;
    llvm::ValueMap<const llvm::GlobalValue*, Seen, SeenGlobals> globals_;
    llvm::StringMap<std::vector<std::uint32_t>> lineIds_;
    llvm::DenseMap<const llvm::Function*, ValueIds::List> retired_;
    llvm::StringMap<Fingerprint> namedMetadata_;
    std::vector<const llvm::GlobalValue*> unnamed_;
    llvm::DenseSet<llvm::Type*> types_;
    llvm::StringMap<const llvm::StructType*> typeNames_;
};

} // namespace irscope::worker
