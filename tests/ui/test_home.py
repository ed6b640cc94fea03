import json

from pcs.paths import bundled
from pcs.ui.home import Home, find_dashboards


def test_dashboards_come_in_order_without_solutions_and_as_text(tmp_path):
    listed = ["station", "explorer", "about", "lessons/01", "lessons/02", "labs/a"]
    for name in [*listed, "home", "lessons/solutions/01", ".ipynb_checkpoints/x"]:
        path = tmp_path / f"{name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"metadata": {"pcs": {"title": "<b>", "summary": name}}}))
    assert [dashboard.summary for dashboard in find_dashboards(tmp_path)] == listed
    (tmp_path / "about.ipynb").write_text("{")
    html = Home(tmp_path)._repr_html_()
    assert "<b>" not in html and 'href="lessons/01.ipynb"' in html and "damaged" in html


def test_every_shipped_dashboard_describes_itself():
    assert [each.path for each in find_dashboards(bundled("notebooks")) if not each.summary] == []
