#include "base/files.h"
#include "support/checks.h"
#include "support/registry.h"

#include <QProcess>

namespace tessera::test {

class LayersTest : public QObject {
    Q_OBJECT

    /// What scripts/check-includes says of a tree with one file.
    static QString verdictOn(const std::string& file, const std::string& included) {
        const TemporaryFolder tree;
        for (const std::filesystem::path& folder :
             {tree.path() / "app", tree.path() / "engine", (tree.path() / file).parent_path()}) {
            create_directories(folder);
        }
        writeFile(tree.path() / file, "#include \"" + included + "\"\n");
        QProcess check;
        check.start(TESSERA_SCRIPTS "/check-includes", {tree.path().c_str()});
        return check.waitForFinished() && check.exitCode() == 0 ? "passed"
                                                                : check.readAllStandardOutput();
    }

private slots:
    void includesPointDownAndNeverAtAnotherKind() {
        QCOMPARE(verdictOn("engine/session/a.h", "model/kind.h"), "passed");
        QCOMPARE(verdictOn("app/desktop/kinds/arrays/a.h", "kinds/arrays/array_model.h"), "passed");
        QCOMPARE(verdictOn("engine/kinds/kinds.cpp", "kinds/arrays/array_model.h"), "passed");
        TESSERA_CONTAINS(verdictOn("engine/model/a.h", "session/runner.h"), "higher layer");
        TESSERA_CONTAINS(verdictOn("engine/session/a.h", "kinds/arrays/array_model.h"),
                         "belongs to a kind");
        TESSERA_CONTAINS(verdictOn("engine/kinds/stencils/a.h", "kinds/arrays/array_model.h"),
                         "belongs to a kind");
        TESSERA_CONTAINS(verdictOn("app/desktop/window/a.h", "desktop/kinds/arrays/arrays_part.h"),
                         "belongs to a kind");
    }
};

TESSERA_SUITE(LayersTest)

} // namespace tessera::test

#include "layers_test.moc"
