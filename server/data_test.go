package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/assay/assay/server"
	"github.com/assay/assay/server/jobs"
	"github.com/assay/assay/server/servertest"
	"github.com/assay/assay/store/storetest"
)

func tryToOpen(t *testing.T, data server.Data, take ...jobs.Trade) error {
	t.Helper()
	config := servertest.Config(t, data)
	config.Take = take
	s, err := server.Open(t.Context(), config)
	if err != nil {
		return err
	}
	return s.Close()
}

func TestTheFileThatAMoveLeavesIsUsedOnlyByName(t *testing.T) {
	t.Parallel()
	ctx, folder, backup := t.Context(), server.Data{Dir: t.TempDir()}, filepath.Join(t.TempDir(), "backup.db")
	must(0, tryToOpen(t, folder))
	must(0, tryToOpen(t, server.Data{Dir: folder.Dir, Database: storetest.Postgres(t)}))
	backupErr := folder.Backup(ctx, backup)
	_, linkErr := folder.SignInLink(ctx, "", "")
	for _, err := range []error{backupErr, linkErr, tryToOpen(t, folder)} {
		equal(t, fmt.Sprint(err), fmt.Sprintf("the data of %s is on PostgreSQL: give its URL as --database, or sqlite:%[1]s/assay.db for the file", folder.Dir))
	}
	must(0, tryToOpen(t, server.Data{Dir: folder.Dir, Database: filepath.Join(folder.Dir, "assay.db")}))
	must(0, folder.Backup(ctx, backup))
}

func TestASignInLinkMakesNoDatabase(t *testing.T) {
	t.Parallel()
	folder := server.Data{Dir: t.TempDir()}
	must(0, tryToOpen(t, server.Data{Dir: folder.Dir, Database: storetest.SQLite(t)}))
	_, err := folder.SignInLink(t.Context(), "", "")
	equal(t, fmt.Sprint(err), "stat "+folder.Dir+"/assay.db: no such file or directory: give the --data and --database that assay serve was given")
	_, err = os.Stat(filepath.Join(folder.Dir, "assay.db"))
	equal(t, os.IsNotExist(err), true)
}
