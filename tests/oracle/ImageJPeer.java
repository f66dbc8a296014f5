// The ImageJ side of exchange_with_peers.py. It needs a display, since the ROI Manager is a window.

import ij.IJ;
import ij.ImagePlus;
import ij.gui.EllipseRoi;
import ij.gui.Line;
import ij.gui.OvalRoi;
import ij.gui.PolygonRoi;
import ij.gui.Roi;
import ij.gui.RotatedRectRoi;
import ij.gui.ShapeRoi;
import ij.io.RoiEncoder;
import ij.plugin.frame.RoiManager;
import ij.process.ByteProcessor;
import ij.process.ImageProcessor;
import ij.process.ImageStatistics;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;

public class ImageJPeer {
  /** Writes the name, pixel count and mean of each ROI of the set, on the plane that it names. */
  static void measureRoiSet(String imagePath, String setPath) throws Exception {
    ImagePlus image = IJ.openImage(imagePath);
    RoiManager manager = new RoiManager(true);
    manager.runCommand("Open", setPath);
    try (PrintWriter output = new PrintWriter(setPath + ".csv", "UTF-8")) {
      for (Roi roi : manager.getRoisAsArray()) {
        int index = roi.hasHyperStackPosition()
            ? image.getStackIndex(1, roi.getZPosition(), roi.getTPosition())
            : Math.max(roi.getPosition(), 1);
        ImageProcessor plane = image.getStack().getProcessor(index);
        plane.setRoi(roi);
        ImageStatistics statistics = plane.getStats();
        output.println(roi.getName() + "," + statistics.pixelCount + "," + statistics.mean);
      }
    }
  }

  /** Writes each kind of ROI as NAME.roi with its mask NAME.png, and all of them as set.zip. */
  static void writeRois(String directory) {
    float[] x = {20.3f, 170.6f, 150.2f, 90.9f, 35.4f};
    float[] y = {15.7f, 30.1f, 130.8f, 70.3f, 120.6f};
    Map<String, Roi> rois = new LinkedHashMap<>();
    rois.put("rectangle", new Roi(10, 20, 50, 31));
    rois.put("subpixel-rectangle", new Roi(10.7, 20.2, 50.4, 30.9));
    rois.put("rounded-rectangle", new Roi(10, 20, 120, 80, 40));
    rois.put("oval", new OvalRoi(30, 11, 121, 80));
    rois.put("subpixel-oval", new OvalRoi(30.6, 11.3, 120.2, 80.7));
    rois.put("oval-outside", new OvalRoi(-30, -10, 90, 70));
    rois.put("polygon", new PolygonRoi(new int[] {20, 171, 150, 40}, new int[] {15, 31, 131, 120}, 4, Roi.POLYGON));
    rois.put("subpixel-polygon", new PolygonRoi(x, y, Roi.POLYGON));
    rois.put("freehand", new PolygonRoi(x, y, Roi.FREEROI));
    int[] freehandX = new int[300];
    int[] freehandY = new int[300];
    for (int index = 0; index < 300; ++index) {
      double angle = 2 * Math.PI * index / 300;
      freehandX[index] = (int) (100 + (60 + 9 * Math.sin(7 * angle)) * Math.cos(angle));
      freehandY[index] = (int) (75 + (60 + 9 * Math.sin(7 * angle)) * Math.sin(angle));
    }
    // Its diagonal edges pass through pixel centres.
    rois.put("integer-freehand", new PolygonRoi(freehandX, freehandY, 300, Roi.FREEROI));
    rois.put("traced", new PolygonRoi(new int[] {5, 50, 50, 30, 30, 5}, new int[] {5, 5, 20, 20, 60, 60}, 6, Roi.TRACED_ROI));
    rois.put("ellipse", new EllipseRoi(20, 30, 170, 110, 0.4));
    rois.put("rotated-rectangle", new RotatedRectRoi(40, 40, 150, 100, 33));
    rois.put("composite", new ShapeRoi(new Roi(10, 10, 150, 120)).not(new ShapeRoi(new OvalRoi(40, 30, 70, 51)))
        .or(new ShapeRoi(new Roi(170, 5, 20, 20))));
    rois.put("curves", new ShapeRoi(new java.awt.geom.Ellipse2D.Double(20, 20, 150, 101)));
    RoiManager manager = new RoiManager(true);
    rois.forEach((name, roi) -> {
      roi.setName(name + " \u00b5");
      RoiEncoder.save(roi, directory + "/" + name + ".roi");
      ByteProcessor mask = new ByteProcessor(200, 150);
      mask.setColor(255);
      mask.fill(ij.io.RoiDecoder.open(directory + "/" + name + ".roi"));
      IJ.saveAs(new ImagePlus(name, mask), "png", directory + "/" + name + ".png");
      manager.addRoi(roi);
    });
    manager.addRoi(new Line(1, 2, 30, 40));
    manager.runCommand("Save", directory + "/set.zip");
  }

  /** The arguments are a directory for writeRois(), then pairs for measureRoiSet(). */
  public static void main(String[] arguments) throws Exception {
    try {
      writeRois(arguments[0]);
      for (int index = 1; index < arguments.length; index += 2) measureRoiSet(arguments[index], arguments[index + 1]);
      System.out.println("ImageJ " + IJ.getVersion());
    } catch (Throwable error) {
      error.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }
}
