#include "passes/joint-matrix/Limits.h"

#include <llvm/ADT/StringExtras.h>

namespace irscope::passes::matrices {
namespace {

using llvm::Twine;

/// A shape that the builtins handle in several pieces.
struct LargeShape {
    bool wide;
    Role role;
    unsigned rows;
    unsigned columns;
};

constexpr auto kLargeShapes = std::to_array<LargeShape>({
    {false, Role::A, 32, 16},
    {false, Role::B, 16, 32},
    {false, Role::Accumulator, 32, 32},
    {true, Role::A, 1, 32},
    {true, Role::A, 16, 16},
    {true, Role::A, 32, 16},
    {true, Role::A, 32, 32},
    {true, Role::B, 16, 64},
    {true, Role::B, 32, 64},
    {true, Role::Accumulator, 1, 64},
    {true, Role::Accumulator, 16, 16},
    {true, Role::Accumulator, 32, 64},
});

bool isLarge(const Matrix& matrix, bool wide) {
    const bool bitsFit = matrix.role != Role::Accumulator
                             ? matrix.bits() == 16
                             : matrix.bits() == 32 || (wide && matrix.bits() == 16);
    return bitsFit && llvm::any_of(kLargeShapes, [&](const LargeShape& shape) {
               return shape.wide == wide && shape.role == matrix.role && shape.rows == matrix.rows &&
                      shape.columns == matrix.columns;
           });
}

const char* layoutName(unsigned layout) {
    return layout == kRowMajor      ? "row major layout"
           : layout == kColumnMajor ? "column major layout"
           : layout <= 3            ? "packed layout"
                                    : "unknown layout";
}

std::string listed(llvm::ArrayRef<unsigned> numbers) {
    return llvm::join(llvm::map_range(numbers, [](unsigned number) { return std::to_string(number); }), ", ");
}

} // namespace

void checkShape(Lowering& lowering, const Operation& operation, const Matrix& matrix) {
    const schema::Platform& platform = lowering.platform;
    if (isLarge(matrix, platform.wideDpas))
        return;
    const unsigned depth = matrix.bits() == 64 ? 8 : 256 / matrix.bits();
    const unsigned rows = matrix.role == Role::A ? 8 : depth;
    const unsigned columns = matrix.role == Role::A ? depth : platform.wideDpas ? 16 : 8;
    const unsigned layout = operation.constant(Operand::Layout);
    const bool isB = matrix.role == Role::B;

    std::string faults;
    const auto add = [&](const Twine& fault, const Twine& values) {
        faults += ("\n -> " + fault + "\n    supported values: " + values).str();
    };
    if (isB ? matrix.rows != rows : matrix.rows > rows)
        add("unsupported number of rows: " + Twine(matrix.rows),
            (isB ? "" : "lower or equal ") + Twine(rows));
    if (matrix.columns != columns)
        add("unsupported number of columns: " + Twine(matrix.columns), Twine(columns));
    if (layout > (isB ? 3 : kColumnMajor))
        add("unsupported operation layout",
            Twine(layoutName(kRowMajor)) + ", " + layoutName(kColumnMajor) + (isB ? ", packed layout" : ""));
    if (!platform.dpas && !platform.wideDpas)
        faults += "\n -> targeted GPU device does not support SYCL joint matrix API";
    if (!faults.empty())
        lowering.error(Twine("Unsupported JointMatrix operation: ") +
                       (operation.kind() == Operation::Kind::Load ? "load" : "store") + " matrix " +
                       Twine("ABC"[static_cast<int>(matrix.role)]) + " <" + Twine(matrix.rows) + " x " +
                       Twine(matrix.columns) + " x i" + Twine(matrix.bits()) + "> with " +
                       layoutName(layout) + faults);
}

void checkBlock(Lowering& lowering, const Operation& operation, const Matrix& matrix) {
    const schema::Platform& platform = lowering.platform;
    const bool prefetches = operation.kind() == Operation::Kind::Prefetch;
    const bool stores = operation.kind() == Operation::Kind::Store;
    const std::string what = prefetches ? "prefetch" : stores ? "checked store" : "checked load";

    if (lowering.context.settings().key("JointMatrixLoadStoreOpt", 3) < 3)
        lowering.error("Matrix " + what +
                       " requires Joint Matrix load/store flag (JointMatrixLoadStoreOpt) to be set to 3.");
    if (const unsigned space = operation[Operand::Pointer]->getType()->getPointerAddressSpace();
        space != 1 && space != 4)
        lowering.error("Unsupported address space. Matrix " + what +
                       " supports generic and global pointers.");
    if (!platform.wideDpas)
        lowering.error("SYCL Joint Matrix " + what + " API is not supported on targeted GPU device.");
    if (!prefetches && isLarge(matrix, /*wide=*/true))
        return;

    const auto checkExtent = [&](const char* name, unsigned extent, llvm::ArrayRef<unsigned> supported) {
        if (!llvm::is_contained(supported, extent))
            lowering.error("Unsupported " + Twine(name) + " parameter for matrix " + what + ": " +
                           Twine(extent) + ". Supported values: " + listed(supported) + ".");
    };
    constexpr std::array kColumns{8U, 16U, 32U, 64U, 128U, 256U};
    checkExtent("row", matrix.rows, {1, 2, 4, 8, 16, 32});
    checkExtent("column", matrix.columns, llvm::ArrayRef(kColumns).drop_back(platform.xe3p ? 0 : 2));

    const std::uint64_t rowBytes = std::uint64_t{matrix.columns} * matrix.bits() / 8;
    if (!stores && rowBytes > 64 && (!platform.xe3p || rowBytes != 256))
        lowering.error("Matrix " + what +
                       " size limit exceeded. (columns * dataSize) has to be (equal or less than 64B)" +
                       (platform.xe3p ? " or (equal to 256B)" : "") +
                       ".\nLimit exceeded with values: " + Twine(matrix.columns) + " * " +
                       Twine(matrix.bits() / 8) + "B = " + Twine(rowBytes) + "B");
    if (stores && operation.constant(Operand::Layout) == kColumnMajor)
        lowering.error("Matrix checked store is not supported for ColumnMajor layout.");
}

} // namespace irscope::passes::matrices
