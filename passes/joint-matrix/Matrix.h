// A matrix type in any of its spellings, and the slice of it that one work-item holds.
#pragma once

#include "passes/Building.h"
#include "passes/Context.h"

namespace irscope::passes::matrices {

enum class Role : std::uint8_t { A, B, Accumulator };

struct Matrix {
    Role role = Role::Accumulator;
    unsigned rows = 0;
    unsigned columns = 0;
    llvm::Type* element = nullptr;

    unsigned bits() const { return element->getScalarSizeInBits(); }
};

/// By its name alone: it may still be malformed.
bool isMatrix(const llvm::Type* type);

/// The first matrix in a type, be it the type itself, a member or, if wanted, what a typed pointer points at.
llvm::Type* findMatrix(llvm::Type* type, bool throughPointers = true);

/// For a type that `isMatrix`.
llvm::Expected<Matrix> parseMatrix(const llvm::Type* type);

struct Slice {
    Slice(const Matrix& matrix, const schema::Platform& platform, unsigned subGroupSize);

    Matrix matrix;
    llvm::Type* unit;
    unsigned count; ///< of units
    llvm::Type* type;

    static constexpr unsigned kHalfLength = 64; ///< of a split slice

    unsigned unitBits() const { return unit->getScalarSizeInBits(); }
    unsigned elementsPerUnit() const { return unitBits() / matrix.bits(); }
    bool isPacked() const { return elementsPerUnit() > 1; }
    bool isSplit() const { return type->isStructTy(); }
};

/// Rebuilds types around slices. One serves a whole module, so that a struct is resolved once.
class SliceTypes {
public:
    explicit SliceTypes(const schema::Platform& platform) : platform_(platform) {}

    /// The matrices in the types must be well formed.
    Slice sliceOf(const llvm::Type* matrix, unsigned subGroupSize) const;
    llvm::Type* lower(llvm::Type* type, unsigned subGroupSize);

    /// Lowers the types that attributes name, and drops attributes that no longer fit their values.
    llvm::AttributeList lower(llvm::AttributeList attributes, const llvm::FunctionType& lowered,
                              unsigned subGroupSize);

private:
    const schema::Platform& platform_;
    llvm::DenseMap<std::pair<llvm::Type*, unsigned>, llvm::Type*> resolved_;
};

} // namespace irscope::passes::matrices
