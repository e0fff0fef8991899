#include "tests/fuzz/Targets.h"

#include "core/budget/KernelReport.h"
#include "core/diff/Diff.h"
#include "core/engines/Planner.h"
#include "core/engines/imports/Dumps.h"
#include "core/engines/imports/Log.h"
#include "core/engines/imports/MlirLog.h"
#include "core/engines/mesa/Blocks.h"
#include "core/engines/mesa/DriverOutput.h"
#include "core/engines/mesa/Reflection.h"
#include "core/job/Pieces.h"
#include "core/job/Repairs.h"
#include "core/lit/Script.h"
#include "core/lit/Shell.h"
#include "core/replay/Recording.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <QTemporaryDir>

#include "core/job/CompileDatabase.h"
#include "core/support/Words.h"
#include "core/validate/Launch.h"
#include <QJsonDocument>
#include <stdexcept>

namespace irscope::fuzz {
namespace {

using namespace std::string_literals;

constexpr std::string_view kFileSeparator = "\n=====";

const char* const kFunction = R"(; Function Attrs: nounwind
define i32 @f(i32 %0) #0 {
  br label %loop

loop:                                             ; preds = %loop, %1
  %i = phi i32 [ 0, %1 ], [ %2, %loop ]
  %2 = call i32 @"g h"(i32 %i), !tbaa !1
  br i1 true, label %loop, label %loop, !llvm.loop !0
}
)";
const char* const kRest =
    "declare i32 @\"g h\"(i32)\n%t = type { i8 }\n@v = global ptr @f\nattributes #0 = { nounwind }\n"
    "!list = !{!1}\n!0 = distinct !{!0, !1}\n!1 = !{!\"a\"}\n";
const char* const kLoop =
    "\n; Preheader:\n  br label %loop\n\n; Loop:\nloop:\n  %i = add i32 1, 2\n\n; Exit blocks\n";

std::string module() {
    return "target triple = \"spir64\"\n"s + kFunction + kRest;
}

void require(bool holds, const char* what) {
    if (!holds)
        throw std::logic_error(what);
}

/// Takes events as a trace would, and checks that they would make a sound one.
Listener strictListener() {
    return {.onEvent = [passes = 0U](protocol::Event&& event) mutable -> Result<> {
        passes += std::holds_alternative<protocol::PassDeclared>(event) ? 1 : 0;
        if (const auto* started = std::get_if<protocol::StepStarted>(&event))
            require(started->pass < passes, "a step has a declared pass");
        const auto* finished = std::get_if<protocol::StepFinished>(&event);
        for (const protocol::Change& change :
             finished != nullptr ? finished->changes : std::vector<protocol::Change>()) {
            const protocol::Layout layout = change.layout.value_or(protocol::Layout());
            require(!change.layout || layout.lineIds.size() == splitLines(change.text).size(),
                    "each line has an id");
            for (const protocol::Block& block : layout.blocks) {
                require(block.firstLine + block.lineCount <= layout.lineIds.size(),
                        "a block lies in its function");
                require(std::ranges::all_of(block.successors,
                                            [&](auto next) { return next < layout.blocks.size(); }),
                        "successors exist");
            }
        }
        return {};
    }};
}

void checkLog(std::string_view bytes) {
    std::ignore = importing::importLog(bytes, strictListener(), {});
}

std::string seedOfLog() {
    return "*** IR Dump At Start ***\n" + module() + "; *** IR Dump Before SROAPass on f ***\n" + kFunction +
           "; *** IR Dump After LICMPass on loop %loop in function f ***" + kLoop +
           "*** IR Dump After InlinerPass on (f, g) ***\n" + kFunction +
           "*** IR Dump After GVNPass on f omitted because no change ***\n*** IR Dump After GlobalOptPass on "
           "[module] ***\n" +
           module() +
           "# *** IR Dump After Machine CSE (machine-cse) ***:\n# Machine code for function f: "
           "IsSSA\n0B\tbb.0.entry:\n\t  successors: %bb.0(0x80000000)\n"
           "16B\t  %1:sgpr = COPY $sgpr0\n\n# End machine code for function f.\nLLVM ERROR: no\nStack "
           "dump:\n1.\tRunning pass 'X' on function '@f'\n";
}

/// The bytes are files, each with the rest of its name in its first line.
void writeFiles(std::string_view bytes, const QTemporaryDir& folder, const QString& prefix) {
    for (int count = 0; !bytes.empty() && count < 8; ++count, bytes = textAfter(bytes, kFileSeparator)) {
        const std::string_view file = bytes.substr(0, bytes.find(kFileSeparator));
        if (QFile out(folder.filePath(
                prefix + toQString(file.substr(0, file.find('\n'))).remove(u'/').remove(QChar(0)).left(60)));
            out.open(QFile::WriteOnly))
            out.write(QByteArray::fromStdString(std::string(textAfter(file, "\n"))));
    }
}

void checkDumps(std::string_view bytes) {
    const QTemporaryDir folder;
    writeFiles(bytes, folder, "OCL_asm1");
    if (const Result<importing::DumpFolder> dumps = importing::DumpFolder::open(folder.path(), {})) {
        std::ignore = dumps->device();
        std::ignore = importDumps(*dumps, dumps->input().value_or(Input()), strictListener(), {});
    }
}

std::string seedOfDumps() {
    const std::string next(kFileSeparator);
    return "_beforeUnification.ll\n" + module() + next + "_0001_OPT_after_LICM.ll\n" + kLoop + next +
           "_0002_CG_before_EmitPass.ll\n" + kFunction + next + "_0003_Unify_after_Pass.ll\n" + module() +
           next + "_1_simd8_entry_0001.asm\n//.kernel f\n//.platform DG2\n";
}

void checkFolder(std::string_view bytes) {
    const QTemporaryDir folder;
    writeFiles(bytes, folder, "1");
    const Result<Input> input = loadInput(folder.path());
    require(input || !input.error().cause.isEmpty(), "an error has a cause");
    if (input)
        require(Provenance::fromJson(input->provenance.toJson()).toJson() == input->provenance.toJson(),
                "a trace keeps the provenance");
}

const char* const kMlir =
    "#a = #t.b<{c = [1]}>\n#loc = loc(\"k.py\":1:2)\nmodule {\n  t.func @f(%x: i32 loc(\"x\"(#loc))) {\n"
    "    %y_1 = t.add %x, %x : tensor<2xi32, #a> loc(#loc1)\n    t.br ^bb1\n  ^bb1:\n    t.return\n  } "
    "loc(#loc)\n}\n"
    "#loc1 = loc(callsite(#loc at #loc))\n";

std::string seedOfFolder() {
    const std::string next(kFileSeparator);
    return ".llir\n" + module() + next + ".ttir\n" + kMlir + next + ".json\n" +
           R"({"target": {"backend": "cuda", "arch": 90}})" + next + ".ptx\n.version 8.7\n.target sm_90a\n" +
           next + "-a-module-DCEPass-after.ll\n; *** IR Dump After DCEPass on f ***\n" + kFunction;
}

void checkMlir(std::string_view bytes) {
    std::ignore = importing::importMlirLog(bytes, strictListener(), {});
}

std::string seedOfMlir() {
    return "// -----// IR Dump Before CSE (cse) ('t.func' operation: @f) //----- //\n"s + kMlir +
           "// -----// IR Dump After CSE Failed (cse) //----- //\nt.func @f() {\n  t.return : #t.b<{c = "
           "[1]}>\n}\n\nStack dump:\n";
}

void checkPieces(std::string_view bytes) {
    for (const Format format : {Format::LlvmText, Format::Log, Format::Mlir})
        for (const TextPiece& piece : piecesOf(bytes, format))
            require(piece.text.begin() >= bytes.begin() && piece.text.end() <= bytes.end(),
                    "a piece lies in its text");
}

void checkRepairs(std::string_view bytes) {
    const Input input{.bytes = std::string(bytes)};
    require(splitLines(completed(input).bytes).size() >= splitLines(bytes).size(),
            "completing loses no line");
    std::ignore = withoutRefusedDebugInfo(input, {.place = Place{.line = 1}});
    std::ignore = scanIr(bytes);
}

void checkListing(std::string_view bytes) {
    const QTemporaryDir folder;
    const Result<Job> job =
        planJob({.path = "k.s", .format = Format::Listing, .bytes = std::string(bytes)}, {});
    if (job && record(*job, folder.filePath("trace")))
        std::ignore = Trace::open(folder.filePath("trace")).and_then([](const Trace& trace) {
            return reportsOf(trace, /*runsTools=*/false);
        });
}

std::string seedOfListing() {
    return ".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\n\t.type k,@function\nk:\n.LBB0_1:\n\tv_add_f32 v0, "
           "v1, v[2:3]\n"
           "\ts_cbranch_scc1 .LBB0_1\n\ts_endpgm\n\t.amdgpu_metadata\namdhsa.kernels:\n  - .vgpr_count: 4\n  "
           "  .name: k\n";
}

void checkDriver(std::string_view bytes) {
    for (const mesa::Snapshot& snapshot : mesa::snapshotsIn(bytes)) {
        require(!snapshot.pass.empty(), "a snapshot names what made it");
        protocol::Change change{
            .kind = protocol::PartKind::MachineFunction, .text = snapshot.text, .dialect = snapshot.dialect};
        mesa::readBlocks(change);
    }
    for (const mesa::Executable& executable : mesa::executablesIn(bytes)) {
        require(executable.stage != nullptr, "an executable has a stage");
        protocol::Change change{
            .kind = protocol::PartKind::MachineFunction, .text = executable.assembly, .dialect = "gen"};
        mesa::readBlocks(change);
    }
    std::ignore = mesa::complaintsIn(bytes);
}

std::string seedOfDriver() {
    return "*** The pipeline starts\nshader: MESA_SHADER_COMPUTE\nimpl main {\n\tblock block_0:\n\tvec1 32 "
           "ssa_0 = undefined\n"
           "\t/* succs: block_1 */\n\tblock block_1:\n}\nAfter Instruction Selection:\nACO shader stage: "
           "cs\nBB0\n"
           "/* logical preds: / linear preds: BB0, / kind: uniform, */\n\t(  1 vgpr,  2 sgpr)  v1: %1 = "
           "v_mov_b32 (kill)%2\n\n"
           "*** File CS8-a-01-02-opt_cse\n{  3}    0: do(8) (null):UD,\n{  3}    1: (+f0.0) if(8) "
           "(null):UD,\n   2: break(8)\n"
           "   3: else(8)\n   4: endif(8)\n   5: while(8)\n*** executable 32 16\n*** statistic 3 SEND Count\n"
           "   START B0\nsend(16) g1UD g2UD\n   ugm MsgDesc: ( a )\n   END B0 ->B0\n";
}

void checkSpirv(std::string_view bytes) {
    const std::vector<mesa::Instruction> module = mesa::instructionsIn(bytes);
    for (const mesa::EntryPoint& entry : mesa::entryPointsOf(module)) {
        for (const mesa::Slot& slot : mesa::interfaceOf(module, entry, {"0=3"}).inputs)
            require(!slot.type().isEmpty(), "an input has a type");
        require(!mesa::partsOfModule(module, entry.model + u' ' + entry.name, {}).empty(),
                "a module has a header");
    }
}

std::string seedOfSpirv() {
    return "OpCapability Shader\nOpEntryPoint Fragment %m \"main\" %in\nOpExecutionMode %m OriginUpperLeft\n"
           "OpDecorate %in Location 1\nOpDecorate %n SpecId 0\nOpDecorate %b Binding 2\nOpMemberDecorate %s "
           "0 Offset 4\n"
           "%f = OpTypeFloat 32\n%i = OpTypeInt 32 1\n%n = OpSpecConstant %i 2\n%v = OpTypeVector %f 3\n%x = "
           "OpTypeMatrix %v 2\n"
           "%a = OpTypeArray %x %n\n%s = OpTypeStruct %a %f\n%p = OpTypePointer Input %s\n%in = OpVariable "
           "%p Input\n"
           "%q = OpTypePointer PushConstant %s\n%c = OpVariable %q PushConstant\n%b = OpVariable %q Uniform\n"
           "%m = OpFunction %f None %f\n%1 = OpLabel\n%2 = OpLoad %s %c\n%3 = OpFunctionCall %f %m\nOpBranch "
           "%1\nOpFunctionEnd\n";
}

void checkInput(std::string_view bytes) {
    const Result<Input> input = recognizeInput("/nowhere/input", std::string(bytes));
    require(input || !input.error().cause.isEmpty(), "an error has a cause");
}

std::string seedOfInput() {
    const auto number = [](char value) { return value + std::string(7, '\0'); };
    return "__CLANG_OFFLOAD_BUNDLE__" + number(1) + number(59) + number(90) + number(3) +
           "hip```\n1 | ; a\n2 | \ntarget triple = \"a\"\n```\n";
}

void checkDatabase(std::string_view bytes) {
    const QTemporaryDir folder;
    require(saveFile(folder.filePath("compile_commands.json"), bytes).has_value(), "the database is written");
    for (const CompileDatabase database = CompileDatabase::read(folder.path()).value_or(CompileDatabase());
         const CompileDatabase::Entry& entry : database.entries) {
        require(!entry.command.words.empty(), "an entry has a command");
        require(splitShellWords(shellQuoted(entry.command.words)) == entry.command.words,
                "quoting keeps the words");
    }
    std::ignore = looksLikeCommand(toQString(bytes));
}

std::string seedOfDatabase() {
    return R"([{"directory": "/b", "file": "k.hip", "command": "A=1 ccache hipcc '-DS=a b' \"-I x\" @r -c k.hip"},
               {"directory": ".", "file": "k.cu", "arguments": ["nvcc", "-c", "k.cu"]}])";
}

void checkRunLines(std::string_view bytes) {
    const Result<lit::Script> script = lit::readScript({.path = "test.ll", .bytes = std::string(bytes)}, 16);
    for (const lit::RunLine& line : script ? script->lines : std::vector<lit::RunLine>())
        std::ignore = lit::parseShell(line.command);
}

std::string seedOfRunLines() {
    return "; REQUIRES: llvm-14-plus && !(a || b)\n; RUN: not igc_opt %if llvm-16-plus %{ --typed-pointers "
           "%} %else %{ -x %} \\\n"
           "; RUN:   -S < %s 2>&1 | FileCheck '%s' \"a b\" && opt %s > %t\n; XFAIL: *\n";
}

void checkTokenizer(std::string_view bytes) {
    std::vector<Token> tokens;
    for (const char* id : {"llvm", "mir", "mlir", "spirv-ir", "nir", "aco", "brw", "gen", "amdgpu", "ptx",
                           "sass", "xe", "visa", "text"}) {
        const Dialect& dialect = dialectNamed(id);
        dialect.tokenize(bytes, tokens);
        std::uint32_t end = 0;
        for (const Token& token : tokens) {
            require(token.begin >= end && token.length > 0 && token.end() <= bytes.size(),
                    "tokens follow each other in the line");
            end = token.end();
        }
        const Diff diff = compare(Excerpt::of(bytes.substr(0, bytes.size() / 2), dialect),
                                  Excerpt::of(bytes.substr(bytes.size() / 2), dialect));
        for (const Side side : {Before, After})
            require(std::ranges::count_if(diff.rows,
                                          [&](const Diff::Row& row) { return row.line[side] != kNone; }) ==
                        std::ssize(diff.sides[side].lines),
                    "a diff has each line once");
    }
}

void checkProtocol(std::string_view bytes) {
    protocol::FrameReader reader;
    reader.feed(bytes.substr(0, bytes.size() / 3));
    reader.feed(bytes.substr(bytes.size() / 3));
    while (const std::optional<protocol::Event> event = reader.next()) {
        std::string again;
        protocol::appendFrame(again, *event);
        protocol::FrameReader second;
        second.feed(again);
        require(second.next().value_or(protocol::Done()).index() == event->index(), "what decodes, encodes");
    }
}

std::string seedOfProtocol() {
    std::string stream;
    const protocol::Change change{.name = "f",
                                  .text = "text",
                                  .layout =
                                      protocol::Layout{.lineIds = {1, 2}, .blocks = {{.successors = {0}}}},
                                  .calls = protocol::Calls{.callees = {"g"}}};
    protocol::appendFrame(stream, protocol::PassDeclared{.stage = "a", .name = "b"});
    protocol::appendFrame(
        stream, protocol::StepFinished{.changes = {change}, .log = {.remarks = {{.message = "m"}}}});
    return stream;
}

void checkLaunch(std::string_view bytes) {
    const auto parse = [](const QByteArray& json) { return validate::parseLaunch(json, std::nullopt); };
    if (const Result<validate::Launch> launch = parse(QByteArrayView(bytes).toByteArray()))
        require(parse(QJsonDocument(validate::toJson(*launch)).toJson()).has_value(),
                "a launch that is read can be saved");
}

std::string seedOfLaunch() {
    return R"({"kernel": "k", "groups": [2, 2], "groupSize": "8x8", "seed": 3, "leftOut": [1],
               "arguments": {"n": 16, "in": "random,type=f32,count=64,offset=8", "image": "base64:AAAA,shape=1x1"}})";
}

constexpr auto kTargets = std::to_array<Target>({
    {.name = "log", .check = checkLog, .seed = seedOfLog},
    {.name = "dumps", .check = checkDumps, .seed = seedOfDumps},
    {.name = "folder", .check = checkFolder, .seed = seedOfFolder},
    {.name = "mlir", .check = checkMlir, .seed = seedOfMlir},
    {.name = "pieces",
     .check = checkPieces,
     .seed = [] { return seedOfLog() + "source_filename = \"b\"\n" + seedOfMlir(); }},
    {.name = "repairs", .check = checkRepairs, .seed = [] { return "; !DIFile(a: \"(\")\n"s + kFunction; }},
    {.name = "listing", .check = checkListing, .seed = seedOfListing},
    {.name = "driver", .check = checkDriver, .seed = seedOfDriver},
    {.name = "spirv", .check = checkSpirv, .seed = seedOfSpirv},
    {.name = "input", .check = checkInput, .seed = seedOfInput},
    {.name = "database", .check = checkDatabase, .seed = seedOfDatabase},
    {.name = "runlines", .check = checkRunLines, .seed = seedOfRunLines},
    {.name = "tokenizer", .check = checkTokenizer, .seed = [] { return module() + module(); }},
    {.name = "launch", .check = checkLaunch, .seed = seedOfLaunch},
    {.name = "protocol", .check = checkProtocol, .seed = seedOfProtocol},
});

} // namespace

std::span<const Target> targets() {
    return kTargets;
}

} // namespace irscope::fuzz
