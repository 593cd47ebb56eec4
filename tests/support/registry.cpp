#include "support/registry.h"

#include <QTemporaryDir>

namespace tessera::test {
namespace {

std::vector<SuiteFactory>& suiteFactories() {
    static std::vector<SuiteFactory> factories;
    return factories;
}

} // namespace

bool registerSuite(SuiteFactory factory) noexcept {
    suiteFactories().push_back(std::move(factory));
    return true;
}

int runSuites(int argc, char** argv) {
    QStringList arguments(argv, argv + argc);
    const bool named = arguments.size() > 1 && !arguments[1].startsWith('-');
    const QString wanted = named ? arguments.takeAt(1) : QString();
    // After a program's first suite, Qt's handler would report a crash over and over.
    arguments.append("-nocrashhandler");
    int ran = 0;
    int failures = 0;
    for (const SuiteFactory& factory : suiteFactories()) {
        const std::unique_ptr<QObject> suite = factory();
        if (!named || QString(suite->metaObject()->className()).section("::", -1) == wanted) {
            failures += QTest::qExec(suite.get(), arguments);
            ++ran;
        }
    }
    if (ran == 0) {
        qCritical() << "There is no suite named" << wanted;
    }
    return ran == 0 || failures != 0 ? 1 : 0;
}

void isolateUserFolders() {
    static const QTemporaryDir kHome;
    for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"}) {
        qputenv(variable, kHome.filePath(variable).toLocal8Bit());
    }
}

} // namespace tessera::test
